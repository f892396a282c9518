import { WAL_BYTES_PER_ROW } from '../../services/postgres/cluster.ts';
import { isActingLeader } from '../../services/three-dc/ledger/election.ts';
import { type Patroni, serverOf } from '../../services/three-dc/ledger/member.ts';
import { LEDGER, leads, papersOf, timelineOf } from '../../services/three-dc/ledger/replica.ts';
import { bytesBehind } from '../../services/three-dc/ledger/streaming.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { answering, type Listing } from './members.ts';

/** `alignment` has an `l` or an `r` for each column. */
function boxed(heading: readonly Bytes[], rows: readonly (readonly Bytes[])[], alignment: string, title = ''): Bytes {
  const widths = heading.map((name, at) => Math.max(name.length, ...rows.map((row) => row[at]?.length ?? 0)));
  const rule = `+${widths.map((width) => '-'.repeat(width + 2)).join('+')}+`;
  const line = (cells: readonly Bytes[]): Bytes =>
    `| ${cells.map((cell, at) => cell[alignment[at] === 'r' ? 'padStart' : 'padEnd'](widths[at] ?? 0)).join(' | ')} |`;
  return joinLines([`+${title}${rule.slice(1 + title.length)}`, line(heading), rule, ...rows.map(line), rule]);
}

function cellsFor(member: Patroni, leader: Patroni | undefined): Bytes[] {
  const { stream } = member.daemon.state;
  const timeline = String(timelineOf(member));
  if (!serverOf(member)) return [leads(member) ? 'Leader' : 'Replica', 'stopped', '', 'unknown'];
  if (leads(member)) return ['Leader', 'running', timeline, ''];
  const lag = leader ? String(Math.round(bytesBehind(member, leader) / MIB)) : 'unknown';
  return ['Replica', stream === 'waiting' ? 'running' : stream, timeline, lag];
}

export function membersTable(listings: readonly Listing[]): Bytes {
  const leader = answering(listings).find(isActingLeader);
  const rows = listings.map(({ name, address, member }) => [
    name,
    address,
    ...(typeof member === 'string' ? ['', 'unreachable', '', 'unknown'] : cellsFor(member, leader)),
  ]);
  const table = boxed(['Member', 'Host', 'Role', 'State', 'TL', 'Lag in MB'], rows, 'llllrr', ` Cluster: ${LEDGER} `);
  return answering(listings).some((member) => papersOf(member).isPaused) ? `${table} Maintenance mode: on\n` : table;
}

/** Each row is the end of a timeline. */
export function historyTable(members: readonly Patroni[]): Bytes {
  const promotions = members.flatMap((member) => papersOf(member).promotions.slice(1));
  const distinct = new Map(promotions.map((each) => [`${each.leader} ${each.at}`, each]));
  const rows = [...distinct.values()]
    .sort((a, b) => a.at - b.at)
    .map(({ timeline, lastId, at, leader }) => [
      String(timeline - 1),
      String(lastId * WAL_BYTES_PER_ROW),
      'no recovery target specified',
      strftime('%FT%T+00:00', at),
      leader,
    ]);
  return boxed(['TL', 'LSN', 'Reason', 'Timestamp', 'New Leader'], rows, 'rrlll');
}
