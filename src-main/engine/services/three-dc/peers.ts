import { attempt } from '../../world/errno.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { connect, reach } from '../../world/network/connect.ts';
import { listen, listenerAt } from '../../world/network/sockets.ts';
import { type Instance, instanceOf, type Placed, type ServiceKind, StartFailure } from '../service.ts';
import type { Address } from '../shop/settings.ts';

const BACKLOG = 128;

export type Caller = Pick<Placed, 'world' | 'host'>;
export type Silence = 'Connection refused' | 'Connection timed out' | 'No route to host' | 'Name or service not known';

const SILENCES: Readonly<Record<string, Silence>> = {
  refused: 'Connection refused',
  timeout: 'Connection timed out',
  unreachable: 'No route to host',
};

/** Opens a connection to a daemon of this kind, or says why there is none. */
export function dial<Config, State>(
  kind: ServiceKind<Config, State>,
  { world, host }: Caller,
  { name, port }: Address,
): (Instance<Config, State> & { roundTripMs: number }) | Silence {
  const connection = connect(world, host, name, port);
  if (typeof connection === 'string') return SILENCES[connection] ?? 'Name or service not known';
  const peer = instanceOf(kind, { world, host: connection.host, process: connection.process });
  if (!peer) return 'Connection refused';
  return peer.process.stopped ? 'Connection timed out' : { ...peer, roundTripMs: connection.roundTripMs };
}

/** The daemon that hears a heartbeat. One is small and is sent again and again, so a full link does not stop it. */
export function hail<Config, State>(
  kind: ServiceKind<Config, State>,
  { world, host }: Caller,
  { name: address, port }: Address,
): Instance<Config, State> | undefined {
  const path = reach(world, host, { protocol: 'tcp', destination: address, port }, 0);
  if (typeof path === 'string') return undefined;
  const process = path.host.processes.get(listenerAt(path.host, { address, port })?.pid ?? 0);
  return process && !process.stopped ? instanceOf(kind, { world, host: path.host, process }) : undefined;
}

/** Throws `StartFailure`. */
export function openPort({ host, process }: Placed, port: number): void {
  const failure = attempt(() => listen(host, process, { address: ANY_ADDRESS, port }, BACKLOG));
  if (failure) throw new StartFailure(`cannot listen on port ${port}: ${failure.message}`);
}
