import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { postgres } from '../../services/postgres/postgres.ts';
import { hostsRunning, type Patroni, serverOf } from '../../services/three-dc/ledger/member.ts';
import { patroni } from '../../services/three-dc/ledger/patroni.ts';
import { REST_PORT } from '../../services/three-dc/ledger/settings.ts';
import { dial, type Silence } from '../../services/three-dc/peers.ts';
import type { Bytes } from '../../text/bytes.ts';
import { call } from './calls.ts';

/** A copy of the ledger, as its REST API answers from here. */
export interface Listing {
  name: Bytes;
  address: string;
  member: Patroni | Silence;
}

export function* survey(proc: Proc): Run<Listing[]> {
  const listings: Listing[] = [];
  proc.consulted('patroni');
  for (const { name: host, address } of hostsRunning(proc.world, 'postgres')) {
    const member = yield* call(proc, patroni, { name: address, port: REST_PORT });
    const name = typeof member === 'string' ? proc.world.fleet.hosts.get(host)?.group : member.daemon.config.name;
    listings.push({ name: name ?? host, address, member });
  }
  return listings;
}

const OPERATORS = ['sudo', 'postgres'];

/** Anyone may look at the members. Changing them is for administrators, of the host or of the database. */
export function needOperator({ isRoot, accounts, process }: Proc): void {
  if (isRoot || process.groups.some((gid) => OPERATORS.includes(accounts.groupName(gid)))) return;
  throw new CommandError(
    `Error: ${accounts.userName(process.uid)} is not allowed to change the cluster; that takes the group postgres`,
  );
}

export const answering = (listings: readonly Listing[]): Patroni[] =>
  listings.flatMap(({ member }) => (typeof member === 'string' ? [] : member));

export function memberNamed(listings: readonly Listing[], name: Bytes): Patroni {
  const listing = listings.find((each) => each.name === name);
  if (!listing) throw new CommandError(`Error: ${name} is not a member of the cluster`);
  if (typeof listing.member !== 'string') return listing.member;
  throw new CommandError(`Error: cannot reach ${name} at ${listing.address}:${REST_PORT}: ${listing.member}`);
}

export const nameOf = ({ daemon }: Patroni): Bytes => daemon.config.name;

/** Data moves only between servers that are up and can reach each other. */
export function needPath(from: Patroni, to: Patroni): void {
  const stopped = [from, to].find((member) => !serverOf(member));
  if (stopped) throw new CommandError(`Error: postgres is not running on ${nameOf(stopped)}`);
  const port = serverOf(to)?.daemon.config.port ?? 0;
  const answer = dial(postgres, from, { name: to.host.address, port });
  if (typeof answer === 'string')
    throw new CommandError(`Error: ${nameOf(from)} cannot reach ${nameOf(to)}: ${answer}`);
}
