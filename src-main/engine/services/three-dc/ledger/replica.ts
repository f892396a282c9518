import { editsFor, grow, overlay, readCounted } from '../../../sql/counted.ts';
import type { Row } from '../../../sql/model.ts';
import { copyData } from '../../../world/copy.ts';
import type { Catalogue, Cluster, Relation } from '../../postgres/cluster.ts';
import { DEFAULT_DATA } from '../../postgres/config.ts';
import { clusterIn } from '../../postgres/state.ts';
import { stored } from '../../shop/role.ts';
import type { Caller } from '../peers.ts';
import { type Lineage, lengthOf, onlyIn, type Span, type Stretch, writesOf } from './lineage.ts';

/** The name of the cluster, its database and its one table. */
export const LEDGER = 'ledger';
const PATRONI_DATA = '/var/lib/patroni';

export interface Promotion {
  timeline: number;
  leader: string;
  at: number;
  /** The last row that it had then. */
  lastId: number;
}

/** What a member keeps on disk about its copy. */
interface Papers extends Lineage {
  promotions: readonly Promotion[];
  isPaused: boolean;
}

export const clusterOn = ({ host }: Caller): Cluster => clusterIn(host, DEFAULT_DATA);

export const tableOn = (member: Caller): Relation | undefined =>
  clusterOn(member).databases.get(LEDGER)?.tables.get(LEDGER);

/** `lastId` outlives the table, so that dropping it on the leader is a change like any other. */
export function papersOf(member: Caller): Papers {
  const papers = stored<Papers>(member, PATRONI_DATA, () => ({
    stretches: [],
    lastId: 0,
    promotions: [],
    isPaused: false,
  }));
  papers.lastId = Math.max(papers.lastId, tableOn(member)?.lastId ?? 0);
  return papers;
}

export const leads = (member: Caller): boolean => !clusterOn(member).isInRecovery;

export const timelineOf = (member: Caller): number => papersOf(member).promotions.at(-1)?.timeline ?? 0;

function beginStretch(member: Caller, stretch: Stretch): void {
  const papers = papersOf(member);
  const table = tableOn(member);
  papers.stretches = Object.freeze([...papers.stretches, stretch]);
  if (table) table.writers = papers.stretches;
}

export function promote(member: Caller, name: string): void {
  const papers = papersOf(member);
  const [timeline, at] = [timelineOf(member) + 1, member.world.now];
  const firstId = papers.stretches.length === 0 ? 1 : papers.lastId + 1;
  beginStretch(member, { term: `${name} ${timeline} ${at}`, writer: name, firstId, skipped: 0 });
  papers.promotions = Object.freeze([...papers.promotions, { timeline, leader: name, at, lastId: papers.lastId }]);
  clusterOn(member).isInRecovery = false;
}

export function demote(member: Caller): void {
  Object.assign(clusterOn(member), { isInRecovery: true, standby: null });
}

function copyOf({ tables, totals, ...rest }: Catalogue, old: Catalogue | undefined): Catalogue {
  // `growth` is long and flat, and this runs in every tick.
  const copies = [...tables].map(
    ([name, table]) => [name, { ...copyData({ ...table, growth: [] }), growth: table.growth.slice() }] as const,
  );
  return { ...copyData(rest), totals: old?.totals ?? { ...totals }, tables: new Map(copies) };
}

/** Makes a member's data the same as the leader's. Whatever it alone had is gone, so callers see to that first. */
export function mirror(member: Caller, leader: Caller): void {
  const [own, { roles, databases, nextOid }] = [clusterOn(member), clusterOn(leader)];
  const { stretches, lastId, promotions } = papersOf(leader);
  Object.assign(papersOf(member), { stretches, lastId, promotions });
  own.databases = new Map([...databases].map(([name, each]) => [name, copyOf(each, own.databases.get(name))]));
  Object.assign(own, { roles: copyData(roles), nextOid, replayedAt: member.world.now });
}

export function rowsIn(member: Caller, { firstId, lastId }: Pick<Span, 'firstId' | 'lastId'>): Row[] {
  const table = tableOn(member);
  return table ? [...readCounted(table).rows({ from: firstId, to: lastId, descending: false })] : [];
}

/** The rows that a member has and the leader lacks. */
export const ownRows = (member: Caller, leader: Caller): Row[] =>
  onlyIn(papersOf(member), papersOf(leader)).flatMap((span) => rowsIn(member, span));

/** What `pg_rewind` or a new base backup does. Gives the number of acknowledged rows that it destroyed. */
export function rewind(member: Caller, leader: Caller): number {
  const lost = ownRows(member, leader).length;
  member.world.tally.lostRows += lost;
  demote(member);
  mirror(member, leader);
  return lost;
}

/** The leader has used these rows' keys for others, so each gets a new one, and keeps its old in `merged_from`. */
function appendRows(leader: Caller, table: Relation, span: Span, rows: readonly Row[]): void {
  const firstId = table.lastId + 1;
  const [keyAt, mergedAt] = ['key', 'merged_from'].map((name) => table.columns.findIndex((each) => each.name === name));
  beginStretch(leader, { term: span.term, writer: span.writer, firstId, skipped: span.skipped });
  grow(table, lengthOf(span), leader.world.now);
  const blanks = rowsIn(leader, { firstId, lastId: table.lastId });
  const written = new Map<number, Row>();
  for (const row of rows) {
    const id = firstId + Number(row.at(-1)) - span.firstId;
    const moved = (blanks[id - firstId] ?? []).map((blank, at) => {
      if (at === mergedAt) return row[keyAt ?? 0] ?? null;
      return at === keyAt || table.columns[at]?.key || at === table.columns.length ? blank : (row[at] ?? null);
    });
    written.set(id, moved);
  }
  const ids = blanks.map((blank) => Number(blank.at(-1)));
  table.edits = overlay(table.edits, editsFor(ids, written));
}

/** Adds to the leader's ledger the rows up to `upToId` that only `member` has, and says how many. */
export function merge(member: Caller, leader: Caller, upToId: number): number {
  const table = tableOn(leader);
  const current = papersOf(leader).stretches.at(-1);
  if (!table || !current) return 0;
  let merged = 0;
  for (const whole of onlyIn(papersOf(member), papersOf(leader))) {
    const span = { ...whole, lastId: Math.min(whole.lastId, upToId) };
    if (lengthOf(span) <= 0) continue;
    const rows = rowsIn(member, span);
    appendRows(leader, table, span, rows);
    merged += rows.length;
  }
  beginStretch(leader, { ...current, firstId: table.lastId + 1, skipped: writesOf(papersOf(leader), current.term) });
  return merged;
}
