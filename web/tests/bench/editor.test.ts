/** Prints the editor's figures. TERRAIN_BENCH_GRAPH names a graph whose first parameter is moved. */
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { test } from 'vitest';
import type { GraphNode } from '../../src/graph/types';
import { centerOf, openFile, openGraph, pictureOf, setUpRig } from '../browser/harness';

const MOUSE_PERIOD_MS = 8;

const { visit } = setUpRig();

function report(what: string, times: number[]): void {
  const at = (share: number) =>
    [...times].sort((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  process.stdout.write(
    `${what}: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, of ${times.length}\n`,
  );
}

test.for(['2d', '3d'])('from a slider to new heights, %s', async (mode) => {
  const page = await visit({ mode, detail: 512 });
  await openFile(
    page,
    'bench.json',
    readFileSync(process.env.TERRAIN_BENCH_GRAPH ?? '../examples/atoll.json'),
  );
  await pictureOf(page);
  await page.locator('.inspector [type=range]').first().focus();
  const times: number[] = [];
  for (let move = 0; move < 25; move++) {
    const timing = await page.evaluateHandle(() => ({
      done: new Promise<number>((resolve) => {
        let pressed = 0;
        addEventListener('keydown', (event) => (pressed = event.timeStamp), {
          once: true,
          capture: true,
        });
        new PerformanceObserver((marks, observer) => {
          observer.disconnect();
          resolve(marks.getEntries()[0].startTime - pressed);
        }).observe({ type: 'mark' });
      }),
    }));
    await page.keyboard.press('ArrowLeft');
    times.push(await timing.evaluate(({ done }) => done));
  }
  report(`Slider to new heights (${mode})`, times);
});

test('panning 200 nodes', async () => {
  const nodes: Record<string, GraphNode> = {};
  for (let i = 0; i < 200; i++) {
    nodes[`n${i}`] = i % 20 === 0 ? { op: 'noise', seed: i } : { op: 'add', a: `@n${i - 1}`, b: 5 };
  }
  const page = await visit({ mode: 'both' });
  await openGraph(page, {
    version: 1,
    world: { size: 4096, resolution: 64 },
    nodes,
    outputs: { height: '@n199' },
  });
  await page.waitForFunction(() => document.querySelectorAll('.card .ready').length >= 200, null, {
    polling: 1000,
    timeout: 200_000,
  });
  const [x, y] = await centerOf(page.locator('.flow'));
  await page.mouse.move(x - 500, y);
  await page.mouse.down();
  const frames = await page.evaluateHandle(() => {
    const { style } = document.querySelector<HTMLElement>('.react-flow__viewport')!;
    const stamps: number[] = [];
    let shown = style.transform;
    const tick = (time: number) => {
      if (style.transform !== shown) {
        shown = style.transform;
        stamps.push(time);
      }
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
    return stamps;
  });
  // Like a real mouse, this one does not wait for the page.
  const moves: Promise<void>[] = [];
  for (let step = 0; step < 500; step++) {
    moves.push(page.mouse.move(x - 300 - 200 * Math.cos(step / 40), y + 30 * Math.sin(step / 40)));
    await setTimeout(MOUSE_PERIOD_MS);
  }
  await Promise.all(moves);
  const stamps = await frames.jsonValue();
  report(
    'Between frames that moved, panning 200 nodes',
    stamps.slice(1).map((time, i) => time - stamps[i]),
  );
});
