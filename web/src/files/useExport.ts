import { useEffect, useState } from 'react';
import { messageOf, Refusal } from '../api/client';
import { deleteJob, followJob, isRunning, jobPath, startJob, type Job } from '../api/jobs';
import { sendable } from '../state/editor';
import { download } from './transfer';

interface Order {
  query: URLSearchParams;
  file: string;
}

interface Outcome {
  job?: Job;
  error?: string;
}

function explain(error: unknown): string {
  return error instanceof Refusal
    ? error.problems
        .map(({ pointer, message }) => (pointer ? `${pointer}: ${message}` : message))
        .join('\n')
    : messageOf(error);
}

/** The daemon keeps a result until it is deleted, so exports would fill its disk. */
async function discard(job: Job): Promise<void> {
  if (!(await deleteJob(job))) {
    await deleteJob(job);
  }
}

/** Builds and downloads. The job stays on the daemon until `signal` aborts. */
async function fulfil({ query, file }: Order, report: (job: Job) => void, signal: AbortSignal) {
  const job = await startJob(sendable(), query);
  if (signal.aborted) {
    return discard(job);
  }
  // It may have been deleted from elsewhere.
  signal.addEventListener('abort', () => discard(job).catch(() => {}));
  if ((await followJob(job, report, signal)).result) {
    download(jobPath(job, 'result'), file);
  }
}

/** Follows one export at a time. Leaving cancels it. */
export function useExport() {
  const [order, setOrder] = useState<Order>();
  const [{ job, error }, setOutcome] = useState<Outcome>({});
  useEffect(() => {
    if (order) {
      const controller = new AbortController();
      const { signal } = controller;
      fulfil(order, (job) => setOutcome({ job }), signal).catch(
        (error) => signal.aborted || setOutcome({ error: explain(error) }),
      );
      return () => controller.abort();
    }
  }, [order]);
  const replace = (next?: Order) => {
    setOutcome({});
    setOrder(next);
  };
  return {
    job,
    error: job?.error ? explain(new Refusal(job.error)) : error,
    file: order?.file ?? '',
    busy: order !== undefined && !error && (!job || isRunning(job)),
    start: (query: URLSearchParams, file: string) => replace({ query, file }),
    cancel: () => replace(undefined),
  };
}
