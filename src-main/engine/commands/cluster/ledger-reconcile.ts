import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Patroni } from '../../services/three-dc/ledger/member.ts';
import {
  LEDGER,
  leads,
  merge,
  ownRows,
  papersOf,
  rewind,
  rowsIn,
  tableOn,
} from '../../services/three-dc/ledger/replica.ts';
import type { Row } from '../../sql/model.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { table } from '../../text/table.ts';
import { SECOND } from '../../text/time.ts';
import { memberNamed, nameOf, needOperator, needPath, survey } from './members.ts';

const SHOWN_ROWS = 8;
const MERGE_MS = 8 * SECOND;
const ROW_WORK = 4;

/** Finds the member that was named and the other one, and checks that a merge could run between them now. */
function* sides(proc: Proc, name: Bytes): Run<{ source: Patroni; target: Patroni }> {
  const listings = yield* survey(proc);
  const source = memberNamed(listings, name);
  const target = memberNamed(listings, listings.find((each) => each.name !== name)?.name ?? '');
  needPath(source, target);
  if (!leads(target))
    throw new CommandError(`Error: ${nameOf(target)} is not a leader, so nothing can be merged into it`);
  if (!tableOn(target)) throw new CommandError(`Error: relation "${LEDGER}" does not exist on ${nameOf(target)}`);
  proc.spend(papersOf(source).lastId * ROW_WORK);
  return { source, target };
}

function comparison(source: Patroni, target: Patroni): Bytes {
  const own = ownRows(source, target);
  const field = (row: Row | undefined, name: string): Bytes => {
    const value = row?.[tableOn(target)?.columns.findIndex((column) => column.name === name) ?? -1] ?? '-';
    return typeof value === 'number' ? value.toFixed(2) : String(value);
  };
  const rivalOf = (row: Row): Row | undefined =>
    rowsIn(target, { firstId: Number(row.at(-1)), lastId: Number(row.at(-1)) })[0];
  const conflicts = own.filter((row) => Number(row.at(-1)) <= papersOf(target).lastId);
  const sample = conflicts
    .slice(0, SHOWN_ROWS)
    .map((row) => [field(row, 'key'), field(rivalOf(row), 'amount'), field(row, 'amount')]);
  const summary = joinLines([
    `writes only in ${nameOf(target)}: ${ownRows(target, source).length}`,
    `writes only in ${nameOf(source)}: ${own.length}`,
    `keys that both have used: ${conflicts.length}`,
  ]);
  return sample.length === 0
    ? summary
    : `${summary}\n${table([['key', nameOf(target), nameOf(source)], ...sample], 'lrr', '  ')}\n`;
}

export const ledgerReconcile = defineCommand({
  name: 'ledger-reconcile',
  image: 'three-dc-ledger',
  summary: "merge the writes that only one copy of the ledger has into the leader's",
  usage: '[--apply] MEMBER',
  notes: `Without --apply it only compares. With it, it takes a snapshot of MEMBER, adds the rows that the leader lacks
under new keys (the old key goes in merged_from), and rewinds MEMBER to follow the leader.
The rewind discards all that MEMBER took after the snapshot, so it must not be taking writes.`,
  options: { apply: { flags: '--apply', help: 'merge and rewind' } },
  *run(proc, { options, operands: [name, ...rest] }): Run {
    if (name === undefined || rest.length > 0) throw new UsageError('name one member, as patronictl list does');
    if (options.apply) needOperator(proc);
    const { source, target } = yield* sides(proc, name);
    proc.consulted(LEDGER);
    proc.print(comparison(source, target));
    if (leads(source)) proc.printError(`warning: ${name} is still a leader, and takes writes\n`);
    if (!options.apply) {
      proc.print('Nothing was changed. --apply merges.\n');
      return 0;
    }
    const snapshotId = papersOf(source).lastId;
    yield* proc.sleep(MERGE_MS);
    const now = yield* sides(proc, name);
    const merged = merge(now.source, now.target, snapshotId);
    const lost = rewind(now.source, now.target);
    proc.changed('data', 'reconciled', `the ledger in ${name}`);
    proc.print(`merged ${merged} writes into ${nameOf(target)}\nrewound ${name}: ${lost} writes discarded\n`);
    return lost > 0 ? 1 : 0;
  },
});
