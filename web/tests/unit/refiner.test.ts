import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refiner, type Job } from '../../src/live/refiner';

let log: string[];
beforeEach(() => {
  log = [];
  vi.useFakeTimers();
});
afterEach(() => void vi.useRealTimers());

/** A job whose passes take these times. */
function job(name: string, ...times: number[]): Job {
  return (pass, signal) =>
    new Promise((resolve) => {
      const end = (how: string, more: boolean) => {
        clearTimeout(timer);
        log.push(`${name}${pass} ${how}`);
        resolve(more);
      };
      const timer = setTimeout(() => end('done', pass + 1 < times.length), times[pass]);
      signal.onabort = () => end('cancelled', false);
    });
}

async function submitEvery(ms: number, ...jobs: Job[]) {
  const refiner = new Refiner();
  for (const next of jobs) {
    refiner.submit(next);
    await vi.advanceTimersByTimeAsync(ms);
  }
  await vi.runAllTimersAsync();
}

test('a burst shows its first and last moves, and refines only the last', async () => {
  await submitEvery(10, job('a', 50, 500), job('b', 50, 500), job('c', 50, 500));
  expect(log).toEqual(['a0 done', 'c0 done', 'c1 done']);
});

test('a new job cancels a refinement', async () => {
  await submitEvery(300, job('a', 50, 500), job('b', 50));
  expect(log).toEqual(['a0 done', 'a1 cancelled', 'b0 done']);
});

test('a new job does not wait out a slow coarse pass', async () => {
  await submitEvery(10, job('a', 60_000), job('b', 50));
  expect(log).toEqual(['a0 cancelled', 'b0 done']);
});
