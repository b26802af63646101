/** A terraind of the tests' own on loopback, and Chromium pointed at it. */
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, type Browser, type Locator, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import type { Graph } from '../../src/graph/types';

const BIN = join(
  process.env.TERRAIN_BUILD ?? fileURLToPath(new URL('../../../build', import.meta.url)),
  'bin',
);
const FLAGS = ['--enable-unsafe-swiftshader', '--disable-quic', '--disable-background-networking'];

export function terrainc(...words: string[]): void {
  execFileSync(join(BIN, 'terrainc'), [...words, '--quiet']);
}

export class Daemon {
  url = '';
  private process?: ChildProcess;

  constructor(private readonly options: string[]) {}

  /** A restart takes the same port. */
  async start(): Promise<void> {
    const port = this.url ? new URL(this.url).port : '0';
    const child = spawn(join(BIN, 'terraind'), ['--port', port, ...this.options], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.process = child;
    let log = '';
    this.url = await new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', () => reject(new Error(`terraind stopped: ${log}`)));
      child.stderr.on('data', (chunk) => {
        const address = /listening on (\S+)/.exec((log = log.slice(-2000) + chunk));
        if (address) {
          resolve(address[1]);
        }
      });
    });
  }

  async stop(): Promise<void> {
    if (this.process?.kill('SIGKILL')) {
      await once(this.process, 'exit');
    }
  }
}

/** Starts a daemon and a browser for a file's tests, and fails any test that logs an error. */
export function setUpRig() {
  const folder = mkdtempSync(join(tmpdir(), 'terrain-editor-'));
  const daemon = new Daemon(['--data', join(folder, 'data')]);
  const errors: string[] = [];
  let browser: Browser;
  beforeAll(async () => {
    await daemon.start();
    const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], {
      encoding: 'utf8',
    }).trim();
    browser = await chromium.launch({ executablePath, args: FLAGS });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await daemon.stop();
    rmSync(folder, { recursive: true });
  });

  /** `refusals` allows the browser's own log lines about failed requests, for tests that cause them. */
  async function visit({
    url = daemon.url,
    mode = '2d',
    detail = 128,
    refusals = false,
    width = 1366,
    height = 768,
  } = {}): Promise<Page> {
    const context = await browser.newContext({
      viewport: { width, height },
      reducedMotion: 'reduce',
    });
    await context.addInitScript(
      (state) => (localStorage['terrain.preferences'] ??= JSON.stringify({ state, version: 0 })),
      { mode, detail },
    );
    const page = await context.newPage();
    page.setDefaultTimeout(45_000);
    page.on('pageerror', (error) => errors.push(String(error)));
    page.on('console', (message) => {
      if (
        message.type() === 'error' &&
        !(refusals && message.text().startsWith('Failed to load resource'))
      ) {
        errors.push(`${message.text()} ${message.location().url}`);
      }
    });
    page.on(
      'request',
      (request) =>
        !request.url().includes(url) &&
        !request.url().startsWith('data:') &&
        errors.push(`left the daemon: ${request.url()}`),
    );
    await page.goto(url);
    return page;
  }
  return { folder, daemon, visit };
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
export const card = (page: Page, name: string) =>
  page.locator(`.react-flow__node[data-id="${name}"]`);

export async function enter(page: Page, name: string, text: string): Promise<void> {
  await field(page, name).fill(text);
  await field(page, name).press('Enter');
  await field(page, name).blur();
}

export async function chooseFile(
  page: Page,
  ask: () => Promise<void>,
  name: string,
  content: string | Buffer,
): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), ask()]);
  await chooser.setFiles({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  });
}

export function openFile(page: Page, name: string, content: string | Buffer): Promise<void> {
  const open = page.getByRole('button', { name: /^Open( a file)?$/ });
  return chooseFile(page, () => open.click(), name, content);
}

export async function openGraph(page: Page, graph: Graph): Promise<void> {
  await openFile(page, 'test.json', JSON.stringify(graph));
  await pictureOf(page);
}

/** Waits until the views have stopped refining. */
export async function pictureOf(page: Page): Promise<void> {
  await page.locator('.status[data-busy=false]').waitFor();
  expect(await page.locator('.view-error').allTextContents()).toEqual([]);
}

export async function choose(page: Page, search: string): Promise<void> {
  await page.getByRole('combobox', { name: 'Search operators' }).fill(search);
  await page.keyboard.press('Enter');
}

export async function downloadBy(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path());
}

export async function saved(page: Page): Promise<Graph> {
  return JSON.parse(String(await downloadBy(page, 'Save')));
}

/** Raw mouse moves wait for nothing, so this waits until the target has been laid out and is still. */
export async function centerOf(target: Locator): Promise<[number, number]> {
  return target.evaluate(async (element) => {
    for (let before = '', stillFrames = 0; ;) {
      await new Promise(requestAnimationFrame);
      const { x, y, width, height } = element.getBoundingClientRect();
      const center: [number, number] = [x + width / 2, y + height / 2];
      stillFrames = center.join() === before ? stillFrames + 1 : 0;
      before = center.join();
      if (stillFrames === 2) {
        return center;
      }
    }
  });
}

export async function dragTo(page: Page, from: Locator, [x, y]: [number, number]): Promise<void> {
  const [left, top] = await centerOf(from);
  await page.mouse.move(left, top);
  await page.mouse.down();
  // The move that starts a drag is not part of it.
  await page.mouse.move(left + 3, top + 3);
  await page.mouse.move(x, y, { steps: 4 });
  await page.mouse.up();
}
