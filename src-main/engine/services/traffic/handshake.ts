import { timeOn } from '../../world/clock.ts';
import { type Certificate, INTERMEDIATE, problemWith } from '../../world/network/certificates.ts';
import type { Connection, Origin } from '../../world/network/connect.ts';
import type { World } from '../../world/world.ts';
import { runningService } from '../kinds.ts';
import { portion, type Reply, type Target } from './http.ts';

export function chainShown(world: World, connection: Connection, name: string): readonly Certificate[] | undefined {
  const { host, process } = connection;
  const service = process.stopped ? undefined : runningService({ world, host, process });
  return service?.kind.chainFor?.(service.self, connection, name);
}

/** Those of `count` clients that do not accept the server's certificate. They hang up before they ask for anything. */
export function distrusting(
  world: World,
  from: Origin,
  connection: Connection,
  { certifiedName, browserShare = 0 }: Target,
  count: number,
): Reply | undefined {
  const chain = certifiedName === undefined ? undefined : chainShown(world, connection, certifiedName);
  const time = typeof from === 'string' ? world.now : timeOn(world, from);
  const failure = chain && problemWith(chain, time, certifiedName);
  if (!failure) return undefined;
  const canBeMended = problemWith([...chain, INTERMEDIATE], time, certifiedName) === undefined;
  const refusing = canBeMended ? portion(world, count, 1 - browserShare, 'strict clients') : count;
  return refusing > 0 ? { count: refusing, ms: connection.roundTripMs, failure } : undefined;
}
