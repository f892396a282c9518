import type { Bug } from '../../world/world.ts';
import { jsonResponse, pathOnly, portion, type Request, type Response } from '../traffic/http.ts';
import { flagShare } from './flags.ts';
import { logEvent } from './log.ts';
import { appsIn } from './peers.ts';
import type { App } from './state.ts';

const SIGNED_IN_PATHS = ['/api/cart', '/api/orders', '/api/checkout'];

/** Requests that went wrong alike. Without a response of their own, they get a 500. */
interface Mishap {
  count: number;
  response?: Response;
  error?: string;
}

export const signingKeyOf = ({ daemon }: App): string => daemon.config['sessions.signing_key'];

/** A customer's session was signed by whichever server they met first, and only the same key verifies it. */
function sessionTrouble(self: App): Bug {
  const paths = SIGNED_IN_PATHS;
  const key = signingKeyOf(self);
  if (key === '') return { paths, share: 1, message: 'verify session: HMAC key must not be empty' };
  const signers = appsIn(self.world).filter(
    (peer) => signingKeyOf(peer) !== '' && peer.daemon.state.queue.utilisation > 0,
  );
  const strangers = signers.filter((peer) => signingKeyOf(peer) !== key);
  return {
    paths,
    share: strangers.length / Math.max(1, signers.length),
    message: 'verify session: signature does not match',
  };
}

/** Those of `count` requests that the running build gets wrong. */
export function mishandled(self: App, request: Request, count: number): Mishap[] {
  const { world, daemon } = self;
  const build = world.builds.get(daemon.build);
  if (!build) return [];
  const bugs = [...(build.bugs ?? []), ...(build.signsSessions ? [sessionTrouble(self)] : [])];
  const mishaps: Mishap[] = [];
  let left = count;
  for (const { paths, share, flag, message, answer } of bugs) {
    if (!paths.includes(pathOnly(request))) continue;
    const hit = portion(world, left, flag ? share * flagShare(self, flag) : share, `${self.host.name} ${message}`);
    if (hit === 0) continue;
    left -= hit;
    if (answer) logEvent(self, daemon.config, 'info', message);
    mishaps.push(answer ? { count: hit, response: jsonResponse(200, answer) } : { count: hit, error: message });
  }
  return mishaps;
}
