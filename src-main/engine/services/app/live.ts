import { SECOND } from '../../text/time.ts';
import { jsonResponse, portion, type Request, type Response } from '../traffic/http.ts';
import { offer } from '../work-queue.ts';
import type { AppConfig } from './config.ts';
import { flagShare } from './flags.ts';
import type { App } from './state.ts';

export const LIVE_PATH = '/live';
export const LIVE_FLAG = 'live_updates';
/** A new connection is authenticated and sent the customer's whole state. An open one costs next to nothing. */
const HANDSHAKE_MS = 250;
const PHONE_PATIENCE_MS = 1500;

interface Handshakes {
  count: number;
  ms: number;
  response: Response;
  error?: string;
}

/** Whether anything would keep all the phones from arriving at once, or let them through if they did. */
export const pacesPhones = (config: AppConfig): boolean =>
  config['live.admit_per_second'] > 0 ||
  config['live.retry_jitter_seconds'] > 0 ||
  HANDSHAKE_MS * (1 + config['server.backlog'] / config['server.workers']) < PHONE_PATIENCE_MS;

/** Phones ask to be connected. A handshake is worked through even if its phone has hung up by then. */
export function shakeHands(self: App, { count, windowMs }: Request): Handshakes[] {
  const { world, daemon } = self;
  const { config, state } = daemon;
  const { queue } = state;
  const workers = config['server.workers'];
  const told = (status: number, text: string): Response =>
    jsonResponse(status, { live: text, retry_jitter_seconds: config['live.retry_jitter_seconds'] });
  const allowance = Math.max(1, (config['live.admit_per_second'] * windowMs) / SECOND);
  const eligible = portion(world, count, flagShare(self, LIVE_FLAG), LIVE_PATH);
  const admitted = config['live.admit_per_second'] > 0 ? Math.min(eligible, Math.floor(allowance)) : eligible;
  const rejected = portion(world, admitted, queue.rejectedShare, `rejected ${LIVE_PATH}`);
  const queued = admitted - rejected;
  const ms = queue.waitMs + HANDSHAKE_MS;
  // Of a crowd that the workers cannot keep up with, only the first are answered in time.
  const inTime =
    ms > PHONE_PATIENCE_MS ? 0 : Math.floor((workers * Math.max(windowMs, PHONE_PATIENCE_MS)) / HANDSHAKE_MS);
  const connected = Math.min(queued, inTime);
  offer(queue, admitted, HANDSHAKE_MS);
  if (windowMs > 0) state.connectedPhones += connected;
  return [
    { count: count - admitted, ms: 1, response: told(429, 'try again later') },
    { count: rejected, ms: 1, response: told(503, 'overloaded'), error: 'accept queue is full' },
    { count: queued - connected, ms, response: told(500, 'lost'), error: 'handshake done, but the client had hung up' },
    { count: connected, ms, response: told(200, 'connected') },
  ];
}
