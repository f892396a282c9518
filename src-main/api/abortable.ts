import { addAbortListener } from 'node:events';

/**
 * Stops waiting for `work` at an abort. Piscina is not given the signal: it would replace the busy thread and forget it,
 * and `destroy` would then answer while that thread still ran.
 */
export async function unlessAborted<Value>(
  signal: AbortSignal | undefined,
  work: () => Promise<Value>,
): Promise<Value> {
  if (!signal) return work();
  signal.throwIfAborted();
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  const listener = addAbortListener(signal, () => reject(signal.reason));
  try {
    return await Promise.race([work(), aborted]);
  } finally {
    listener[Symbol.dispose]();
  }
}
