import type { Bytes } from '../../text/bytes.ts';
import { callMeter, meterFor, record } from '../../world/meters.ts';
import type { Failure, Reply, Request, Response, Send } from '../traffic/http.ts';
import type { Member } from './role.ts';
import type { Address } from './settings.ts';

const NO_HEADERS: ReadonlyMap<string, Bytes> = new Map();
const REASONS: Partial<Record<Failure, string>> = {
  refused: 'connection refused',
  unreachable: 'no route to host',
  'unknown-name': 'no such host',
};

/** `count` alike requests to another service. */
export interface Call extends Pick<Request, 'method' | 'path' | 'count' | 'windowMs' | 'hops'> {
  service: string;
  /** By default the one in the caller's settings. */
  address?: Address;
}

/** What became of a call. The counts add up to the call's, however often each was tried. */
export interface Outcome {
  served: number;
  /** The mean time that the served ones took, with their failed tries. */
  ms: number;
  response: Response | undefined;
  failed: { count: number; ms: number; status: number; error: Bytes }[];
}

export function describe(service: string, { name, port }: Address, reply: Reply): { status: number; error: Bytes } {
  if ('response' in reply) {
    const { status } = reply.response;
    return { status: status === 429 || status === 404 ? status : 502, error: `${service} answered ${status}` };
  }
  const isLate = reply.failure === 'no-answer' || reply.failure === 'timeout';
  const reason = isLate ? `timed out after ${reply.ms} ms` : (REASONS[reply.failure] ?? 'connection failed');
  return { status: isLate ? 504 : 502, error: `${service} at ${name}:${port}: ${reason}` };
}

const isWorthRetrying = (reply: Reply): boolean => 'failure' in reply || reply.response.status === 503;

/** Calls another service with the caller's own time-out and retries. Work that timed out is still done at the far end. */
export function callService(self: Member, send: Send, call: Call): Outcome {
  const { world, host, config } = self;
  const { service, method, path, windowMs } = call;
  const address = call.address ?? config.upstreams.get(service);
  if (!address) throw new Error(`${self.name} does not list ${service} among its calls`);
  const target = { name: address.name, port: address.port, tls: false, timeoutMs: config.timeout_ms };
  const meter = meterFor(world, callMeter(self.name, service));
  const outcome: Outcome = { served: 0, ms: 0, response: undefined, failed: [] };
  let count = call.count;
  let spentMs = 0;
  for (let triesLeft = config.retries; count > 0; triesLeft--) {
    const request = { method, path, headers: NO_HEADERS, body: '', count, windowMs, hops: call.hops + 1 };
    let again = 0;
    let againMs = 0;
    for (const reply of send(world, host, target, request)) {
      const ms = spentMs + reply.ms;
      const isServed = 'response' in reply && reply.response.fulfilled === true;
      record(meter, reply.count, reply.ms, !isServed);
      if (isServed) {
        outcome.served += reply.count;
        outcome.ms += ((ms - outcome.ms) * reply.count) / outcome.served;
        outcome.response = reply.response;
      } else if (triesLeft > 0 && isWorthRetrying(reply)) {
        again += reply.count;
        againMs += ms * reply.count;
      } else {
        const { status, error } = describe(service, address, reply);
        outcome.failed.push({ count: reply.count, ms, status, error });
      }
    }
    count = again;
    spentMs = againMs / Math.max(1, again);
  }
  return outcome;
}
