import { meterFor, record } from '../../world/meters.ts';
import { type Connection, connect, type Origin } from '../../world/network/connect.ts';
import type { World } from '../../world/world.ts';
import { runningService } from '../kinds.ts';
import { serviceNameOf } from '../service.ts';
import { FAILURE_MS } from './connect-problems.ts';
import { distrusting } from './handshake.ts';
import { isError, type Reply, type Request, type Send, type Target } from './http.ts';
import { openConnections } from './opening.ts';

const arrivingAfter = (ms: number, reply: Reply): Reply =>
  'response' in reply
    ? { count: reply.count, ms, response: reply.response }
    : { count: reply.count, ms, failure: reply.failure };

function deliver(world: World, connection: Connection, { tls, timeoutMs }: Target, request: Request): Reply[] {
  const { count } = request;
  const { host, process } = connection;
  const service = runningService({ world, host, process });
  let replies: Reply[] = [{ count, ms: 0, failure: tls ? 'not-tls' : 'closed' }];
  if (process.stopped) replies = [{ count, ms: timeoutMs, failure: 'no-answer' }];
  else if (service?.kind.serve) replies = service.kind.serve(service.self, { request, connection, tls }, send);
  const meter = meterFor(world, serviceNameOf({ world, host, process }));
  const received: Reply[] = [];
  for (const reply of replies) {
    if (reply.count === 0) continue;
    const ms = reply.ms + connection.roundTripMs;
    record(meter, reply.count, Math.min(ms, timeoutMs), isError(reply));
    received.push(
      ms < timeoutMs ? arrivingAfter(ms, reply) : { count: reply.count, ms: timeoutMs, failure: 'no-answer' },
    );
  }
  return received;
}

function shakeHands(world: World, from: Origin, connection: Connection, target: Target, request: Request): Reply[] {
  const { count } = request;
  const lost = distrusting(world, from, connection, target, count);
  if (!lost) return deliver(world, connection, target, request);
  if (lost.count === count) return [lost];
  return [lost, ...deliver(world, connection, target, { ...request, count: count - lost.count })];
}

/** Sends HTTP requests through the network to whatever listens there. */
export const send: Send = (world, from, target, request) => {
  const { count } = request;
  const { name, port, connectMs = target.timeoutMs } = target;
  const connection = connect(world, from, name, port, count);
  if (connection === 'timeout') return [{ count, ms: connectMs, failure: connection }];
  if (typeof connection === 'string')
    return [{ count, ms: Math.min(connectMs, FAILURE_MS[connection] ?? 0), failure: connection }];
  const opening = openConnections(world, from, connection, target, count);
  if (!opening) return shakeHands(world, from, connection, target, request);
  if (opening.count === 0) return opening.lost;
  const delayed = { ...connection, roundTripMs: connection.roundTripMs + opening.ms };
  return [...opening.lost, ...shakeHands(world, from, delayed, target, { ...request, count: opening.count })];
};
