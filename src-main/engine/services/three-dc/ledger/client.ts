import { type Bytes, trim } from '../../../text/bytes.ts';
import { callMeter, meterFor, record } from '../../../world/meters.ts';
import { queryDatabase } from '../../postgres/clients.ts';
import { postgres } from '../../postgres/postgres.ts';
import { clusterOf } from '../../postgres/state.ts';
import { serviceNameOf } from '../../service.ts';
import type { Flow } from '../../shop/flow.ts';
import { type Member, unavailable } from '../../shop/role.ts';
import { ADDRESS, type Address, type Setting } from '../../shop/settings.ts';
import { dial } from '../peers.ts';
import { hostsRunning } from './member.ts';
import { LEDGER } from './replica.ts';

const POOL_SIZE = 3;

export const ADDRESSES: Setting<readonly Address[]> = {
  expected: 'HOST:PORT, or several with commas between',
  read(text) {
    const addresses = text.split(',').map((each) => ADDRESS.read(trim(each)));
    return addresses.every((address) => address !== undefined) ? addresses : undefined;
  },
};

/** Counts the flow's requests on the map's edge to the server at this address. */
function recordCall(self: Member, flow: Flow, { name }: Address, ms: number, isError: boolean): void {
  const { world } = self;
  const host = hostsRunning(world, 'postgres').find((each) => each.address === name || each.name === name);
  const service = host && world.fleet.serviceNames.get(host.name)?.get('postgres');
  if (service) record(meterFor(world, callMeter(serviceNameOf(self), service)), flow.alive, ms, isError);
}

/**
 * Writes one row for each request to the first server that takes writes, as libpq would, and names that server. Each of
 * the `checks` before the write is a query in the same transaction, and so a round trip.
 */
export function writeEntries(
  self: Member,
  flow: Flow,
  addresses: readonly Address[],
  password: Bytes,
  checks: number,
): string | undefined {
  if (flow.alive === 0) return undefined;
  const refusals: string[] = [];
  for (const address of addresses) {
    const server = dial(postgres, self, address);
    const waitedMs = server === 'Connection timed out' || server === 'No route to host' ? self.config.timeout_ms : 0;
    flow.ms += waitedMs;
    if (typeof server === 'string') recordCall(self, flow, address, waitedMs, true);
    if (typeof server === 'string' || clusterOf(server).isInRecovery) {
      refusals.push(`${address.name}: ${typeof server === 'string' ? server : 'session is read-only'}`);
      continue;
    }
    const { timeout_ms: patienceMs } = self.config;
    if (checks * server.roundTripMs > patienceMs) {
      const done = `${Math.floor(patienceMs / server.roundTripMs)} of ${checks} limit checks on ${address.name}`;
      recordCall(self, flow, address, patienceMs, true);
      flow.fail(
        { status: 504, message: `ledger: rolled back after ${patienceMs} ms, with ${done}` },
        flow.alive,
        patienceMs,
      );
      return undefined;
    }
    flow.ms += checks * server.roundTripMs;
    const login = {
      host: address.name,
      port: address.port,
      database: LEDGER,
      user: 'app',
      password,
      poolSize: POOL_SIZE,
    };
    const { ms, error } = queryDatabase(self, login, { table: LEDGER, writes: true, count: flow.alive });
    flow.ms += ms;
    recordCall(self, flow, address, ms, error !== undefined);
    if (error) flow.fail(unavailable(`ledger: ${error}`));
    return server.host.name;
  }
  flow.fail(unavailable(`ledger: no server takes writes (${refusals.join('; ')})`));
  return undefined;
}
