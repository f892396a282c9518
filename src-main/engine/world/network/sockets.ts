import { hash } from '../chance.ts';
import { SystemError } from '../errno.ts';
import type { Process } from '../processes.ts';
import type { Host } from '../world.ts';
import { ANY_ADDRESS, isLoopback } from './addresses.ts';

export interface Endpoint {
  address: string;
  port: number;
}

export interface Listener extends Endpoint {
  pid: number;
  backlog: number;
}

const FIRST_UNPRIVILEGED_PORT = 1024;
const FIRST_EPHEMERAL_PORT = 32_768;
const EPHEMERAL_PORTS = 28_232;

/** The port of a connection's near end. */
export const ephemeralPort = (seed: number, topic: string, offset = 0): number =>
  FIRST_EPHEMERAL_PORT + ((hash(seed, topic) + 2 * offset) % EPHEMERAL_PORTS);

export function listenerAt(host: Host, { address, port }: Endpoint): Listener | undefined {
  return host.listeners.find(
    (bound) => bound.port === port && (bound.address === ANY_ADDRESS || bound.address === address),
  );
}

export function listen(host: Host, process: Process, { address, port }: Endpoint, backlog: number): void {
  if (address !== ANY_ADDRESS && address !== host.address && !isLoopback(address))
    throw new SystemError('EADDRNOTAVAIL');
  if (port < FIRST_UNPRIVILEGED_PORT && process.uid !== 0) throw new SystemError('EACCES');
  const isTaken =
    address === ANY_ADDRESS ? host.listeners.some((bound) => bound.port === port) : listenerAt(host, { address, port });
  if (isTaken) throw new SystemError('EADDRINUSE');
  host.listeners.push({ address, port, pid: process.pid, backlog });
}

export function closeListeners(host: Host, process: Process): void {
  host.listeners = host.listeners.filter((listener) => listener.pid !== process.pid);
}
