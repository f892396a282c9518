// Worker threads call endpoints themselves, but take their slots from the main thread, so that one limit holds for all.
import { parentPort } from 'node:worker_threads';
import type { Activity } from '#shared/inference.ts';
import { Inference } from './inference.ts';
import { borrowingLimiter, lend, type SlotRequest } from './limiter.ts';
import type { InferenceSettings } from './settings.ts';

type ThreadMessage = { slot: SlotRequest } | { activity: Activity };

export function inferenceOfThread(settings: InferenceSettings | null): Inference {
  const inference = new Inference();
  inference.source = () => settings;
  inference.limiter = borrowingLimiter((slot) => parentPort?.postMessage({ slot }, [slot.port]));
  return inference.on('activity', (activity) => {
    // Nobody watches a batch word by word.
    if ('reason' in activity.progress) parentPort?.postMessage({ activity });
  });
}

/** In the main thread, for each message from a worker. */
export function serveThread(inference: Inference, message: ThreadMessage): void {
  if ('slot' in message) lend(inference.limiter, message.slot);
  else inference.emit('activity', message.activity);
}
