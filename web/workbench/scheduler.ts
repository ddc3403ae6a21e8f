/** How long a superseded task may go on. Most finish sooner, and their result is still shown. */
const ABORT_DELAY_MS = 300;

export interface Run {
  /** False once a later run has been requested. */
  isCurrent: () => boolean;
  /** Aborted if the task is still running some time after that. */
  signal: AbortSignal;
}

export interface Scheduler {
  (): void;
  /** Drops the pending request and aborts the running task. */
  cancel: () => void;
}

/**
 * Returns a function that schedules `task` to run once `delayMs` pass without another request.
 * Runs never overlap, so fast typing cannot queue up work.
 */
export function createScheduler(delayMs: number, task: (run: Run) => Promise<void>): Scheduler {
  let requestCount = 0;
  let timer = 0;
  let controller = new AbortController();
  let running: Promise<unknown> = Promise.resolve();
  const run = async (request: number): Promise<void> => {
    const isCurrent = (): boolean => request === requestCount;
    const done = running.then(async () => {
      if (!isCurrent()) return;
      const { signal } = (controller = new AbortController());
      await task({ isCurrent, signal }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    });
    running = Promise.allSettled([done]);
    await done;
  };
  const schedule = (): void => {
    const request = ++requestCount;
    const superseded = controller;
    clearTimeout(timer);
    setTimeout(() => superseded.abort(), ABORT_DELAY_MS);
    if (delayMs === 0) void run(request);
    else timer = window.setTimeout(() => run(request), delayMs);
  };
  const cancel = (): void => {
    ++requestCount;
    controller.abort();
  };
  return Object.assign(schedule, { cancel });
}
