import { SECOND } from '../../text/time.ts';
import type { Phones, World } from '../../world/world.ts';
import { LIVE_PATH } from '../app/live.ts';
import { appsIn } from '../app/peers.ts';
import { jsonIn, portion } from './http.ts';
import { send } from './send.ts';

const RETRY_SECONDS = 2;

const connectedPhones = (world: World): number =>
  appsIn(world).reduce((sum, { daemon }) => sum + daemon.state.connectedPhones, 0);

function dial(world: World, phones: Phones, seconds: number): void {
  const { site, port, through } = world.fleet.traffic;
  const waiting = phones.count - connectedPhones(world);
  const pauseSeconds = RETRY_SECONDS + phones.jitterSeconds / 2;
  const count = portion(world, waiting, seconds / pauseSeconds, LIVE_PATH);
  if (count <= 0) return;
  const headers = new Map([['host', site]]);
  const request = { method: 'GET', path: LIVE_PATH, headers, body: '', count, windowMs: seconds * SECOND, hops: 0 };
  for (const reply of send(world, through, { name: site, port, tls: false, timeoutMs: 30 * SECOND }, request)) {
    const asked = 'response' in reply ? jsonIn(reply.response).retry_jitter_seconds : undefined;
    if (typeof asked === 'number') phones.jitterSeconds = Math.max(0, asked);
  }
}

/** Every phone without a connection dials again after a fixed pause, and a random one if the app has asked for it. */
export function redial(world: World, phones: Phones, seconds: number): void {
  for (let left = seconds; left > 0; left -= RETRY_SECONDS) dial(world, phones, Math.min(left, RETRY_SECONDS));
}
