import { defineCommand } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../../limits.ts';
import { type Bytes, compareBytes, joinLines } from '../../../text/bytes.ts';
import type { Figures } from '../../../world/procfs/figures.ts';
import { processTable } from '../process-table.ts';
import { COLUMNS } from './columns.ts';
import { cellsOf, columnNamed, columnsOf, layOut } from './layout.ts';
import { parseRequest, type Request } from './request.ts';

const WIDE_COLUMNS = 132;
const CELL_WORK = 10;

interface Placed {
  row: Figures;
  branch: string;
}

function isChosenByFlags({ flags, selectors }: Request, self: Proc, { process, session }: Figures): boolean {
  const isOwn = process.uid === self.process.uid;
  const leadsSession = session === process.pid;
  if (flags.has('-e') || flags.has('-A')) return true;
  if (flags.has('-d')) return !leadsSession;
  if (flags.has('-a')) return process.tty !== null && !leadsSession;
  if (selectors.length > 0 && !flags.has('a') && !flags.has('x')) return false;
  if (!flags.has('bsd')) return isOwn && process.tty === self.process.tty;
  return (flags.has('a') || isOwn) && (flags.has('x') || process.tty !== null);
}

function select(proc: Proc, request: Request): Figures[] {
  const { flags, selectors } = request;
  const isNegated = flags.has('-N') || flags.has('--deselect');
  return processTable(proc).filter((row) => {
    const isChosen = isChosenByFlags(request, proc, row) || selectors.some((selector) => selector(row));
    return isChosen !== isNegated && (!flags.has('r') || row.state === 'R' || row.state === 'D');
  });
}

function sort(proc: Proc, rows: Figures[], keys: readonly Bytes[]): void {
  for (const key of keys.toReversed()) {
    const { value } = columnNamed(key.replace(/^[-+]/, ''), 'unknown sort specifier');
    proc.spend(rows.length * CELL_WORK * 10);
    rows.sort((a, b) => {
      const [first, second] = [value(a, proc), value(b, proc)];
      const order = typeof first === 'number' ? first - Number(second) : compareBytes(first, String(second));
      return key.startsWith('-') ? -order : order;
    });
  }
}

/** Puts children under their parents. A drawn forest does not hang the whole system under init. */
function asTree(rows: readonly Figures[], isDrawn: boolean): Placed[] {
  const parents = new Set(rows.map(({ process }) => process.pid).filter((pid) => pid !== 1 || !isDrawn));
  const below = (parent: Figures, trunk: string): Placed[] =>
    rows
      .filter(({ process }) => process.parent === parent.process.pid && parents.has(process.parent))
      .flatMap((row, index, siblings) => {
        if (!isDrawn) return [{ row, branch: `${trunk}  ` }, ...below(row, `${trunk}  `)];
        return [
          { row, branch: `${trunk} \\_ ` },
          ...below(row, trunk + (index < siblings.length - 1 ? ' |  ' : '    ')),
        ];
      });
  return rows.flatMap((row) => (parents.has(row.process.parent) ? [] : [{ row, branch: '' }, ...below(row, '')]));
}

function arrange(rows: readonly Figures[], { flags }: Request): Placed[] {
  const isDrawn = flags.has('f') || flags.has('--forest');
  return isDrawn || flags.has('-H') ? asTree(rows, isDrawn) : rows.map((row) => ({ row, branch: '' }));
}

function lineWidth({ screen }: Proc, { width, widenings }: Request): number | undefined {
  if (width || !screen || widenings > 1) return width;
  return widenings === 1 ? Math.max(screen.columns, WIDE_COLUMNS) : screen.columns;
}

export const ps = defineCommand({
  name: 'ps',
  summary: 'list processes',
  usage: '[OPTION]...',
  notes: `Choose:  -e -A ax (all), a, x, -a, -d, r, -N, -p PIDS, --ppid PIDS, -u USERS, -G GROUPS, -C NAMES, -t TTYS, -s SIDS
Format:  u, l, j, c, -f, -F, -l, -j, -L, -T, -o COLUMN[:WIDTH][=HEADING],..., -O COLUMNS, h --no-headers, w, --cols N
Order:   --sort [-]COLUMN,..., f --forest, -H
Columns: ${[...COLUMNS.keys()].join(' ')}
Every process has one thread.`,
  parsing: 'raw',
  options: {},
  describeMisuse: ({ message }) =>
    `error: ${message}\n\nUsage:\n ps [options]\n\n Try 'ps --help' for additional help text.\n\nFor more details see ps(1).\n`,
  *run(proc, { operands }): Run {
    const request = parseRequest(proc, operands);
    const columns = columnsOf(request);
    // The rest of the pipeline starts first, which is why `ps aux | grep x` finds the grep.
    yield;
    const rows = select(proc, request);
    sort(proc, rows, request.sortKeys);
    proc.consulted('processes');
    proc.spend((rows.length + 1) * columns.reduce((sum, { width }) => sum + CELL_WORK + width / BYTES_PER_WORK, 0));
    const headings = columns.map(({ heading }) => heading);
    const hasHeadings = headings.some(Boolean) && !request.flags.has('h') && !request.flags.has('--no-headers');
    const cells = arrange(rows, request).map(({ row, branch }) => cellsOf(proc, columns, row, branch));
    const width = lineWidth(proc, request);
    proc.print(
      joinLines([...(hasHeadings ? [headings] : []), ...cells].map((line) => layOut(columns, line).slice(0, width))),
    );
    return rows.length > 0 ? 0 : 1;
  },
});
