/**
 * A pool of workers behind a bounded queue, as a flow. Each tick compares the work that arrived with what the workers
 * could do, and that sets the wait and the share turned away for the next tick's arrivals.
 */
export interface WorkQueue {
  /** This tick's arrivals so far, and the worker time that they need. */
  arrivals: number;
  arrivedWorkMs: number;
  queuedWorkMs: number;
  waitMs: number;
  rejectedShare: number;
  utilisation: number;
}

export const emptyQueue = (): WorkQueue => ({
  arrivals: 0,
  arrivedWorkMs: 0,
  queuedWorkMs: 0,
  waitMs: 0,
  rejectedShare: 0,
  utilisation: 0,
});

export function offer(queue: WorkQueue, count: number, workMsEach: number): void {
  queue.arrivals += count;
  queue.arrivedWorkMs += count * workMsEach;
}

export function workOff(queue: WorkQueue, workers: number, queueLength: number, seconds: number): void {
  const capacityMs = workers * seconds * 1000;
  const wantedMs = queue.queuedWorkMs + queue.arrivedWorkMs;
  const leftOverMs = Math.max(0, wantedMs - capacityMs);
  const roomMs = queue.arrivals > 0 ? (queueLength * queue.arrivedWorkMs) / queue.arrivals : leftOverMs;
  queue.queuedWorkMs = Math.min(leftOverMs, roomMs);
  queue.waitMs = queue.queuedWorkMs / workers;
  queue.rejectedShare = Math.min(1, (leftOverMs - queue.queuedWorkMs) / Math.max(1, queue.arrivedWorkMs));
  queue.utilisation = Math.min(1, wantedMs / capacityMs);
  queue.arrivals = 0;
  queue.arrivedWorkMs = 0;
}
