/** Runs a coarse pass of the latest job at once, and finer ones when the jobs stop coming. */

/** Does one pass. Resolves to whether a finer one remains; it must not reject. */
export type Job = (pass: number, signal: AbortSignal) => Promise<boolean>;

const QUIET_MS = 150;
const PATIENCE_MS = 600;

export class Refiner {
  private waiting?: Job;
  private running?: { pass: number; since: number; controller: AbortController };
  private timer?: ReturnType<typeof setTimeout>;

  /**
   * A coarse pass that is under way may finish: cancelling it at each move of a slider would show
   * nothing until the slider stopped. Anything finer or slower is cancelled.
   */
  submit(job: Job): void {
    clearTimeout(this.timer);
    this.waiting = job;
    if (!this.running) {
      void this.run(job, 0);
      return;
    }
    const { pass, since, controller } = this.running;
    const patience = pass > 0 ? 0 : since + PATIENCE_MS - Date.now();
    if (patience > 0) {
      this.timer = setTimeout(() => controller.abort(), patience);
    } else {
      controller.abort();
    }
  }

  private async run(job: Job, pass: number): Promise<void> {
    this.waiting = undefined;
    this.running = { pass, since: Date.now(), controller: new AbortController() };
    const more = await job(pass, this.running.controller.signal);
    this.running = undefined;
    clearTimeout(this.timer);
    if (this.waiting) {
      void this.run(this.waiting, 0);
    } else if (more) {
      this.timer = setTimeout(() => void this.run(job, pass + 1), pass === 0 ? QUIET_MS : 0);
    }
  }
}
