/** Long work in the main process. It goes on whatever the window shows, and its last state stays to be looked at. */
export type Job<Order, Progress, Value> = { order: Order; progress: Progress } & (
  | { state: 'running' | 'cancelled' }
  | { state: 'done'; value: Value }
  | { state: 'failed'; error: string }
);
