import { once } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import pLimit, { type LimitFunction } from 'p-limit';

export interface Capacity {
  /** An origin, since two paths of one server share its slots. */
  server: string;
  concurrency: number;
}

export interface Limiter {
  /** Waits for a free slot, first come first served. An abort leaves the queue at once. */
  run<Value>(capacity: Capacity, work: () => Promise<Value>, signal?: AbortSignal): Promise<Value>;
}

/** A worker thread's claim. It is answered on `port`, and holds until it is returned there or the thread dies. */
export interface SlotRequest extends Capacity {
  port: MessagePort;
}

/** Keeps the count for a whole process, its worker threads included. */
export class ProcessLimiter implements Limiter {
  readonly #limits = new Map<string, LimitFunction>();

  async run<Value>(
    { server, concurrency }: Capacity,
    work: () => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    signal?.throwIfAborted();
    const limit = this.#limits.get(server) ?? pLimit(concurrency);
    this.#limits.set(server, limit);
    limit.concurrency = concurrency;
    const left = Promise.withResolvers<never>();
    const leave = (): void => left.reject(signal?.reason);
    signal?.addEventListener('abort', leave);
    const done = limit(() => {
      signal?.removeEventListener('abort', leave);
      signal?.throwIfAborted();
      return work();
    });
    return Promise.race([done, left.promise]);
  }
}

export function lend(limiter: Limiter, { port, ...capacity }: SlotRequest): void {
  const returned = new Promise((resolve) => port.once('message', resolve).once('close', resolve));
  void limiter.run(capacity, () => {
    port.postMessage('granted');
    return returned;
  });
}

/** For a worker thread. `send` takes a request to the main thread, which passes it to `lend`. */
export function borrowingLimiter(send: (request: SlotRequest) => void): Limiter {
  return {
    async run(capacity, work, signal) {
      const { port1, port2 } = new MessageChannel();
      try {
        send({ ...capacity, port: port2 });
        await once(port1, 'message', { signal });
        return await work();
      } finally {
        // Closing takes a turn of the event loop, which a thread that has finished its job may never get.
        port1.postMessage('returned');
        port1.close();
      }
    },
  };
}
