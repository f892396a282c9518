import { type Burst, type LineRun, type LineTable, lineRun, runsOf } from './burst.ts';

type Row = [from: number, to: number, runs: [table: number, first: number, count: number][]];

/** Bursts that follow each other in a log. As JSON they take a fifth of the memory that they do as objects. */
export interface Sheaf {
  readonly tables: readonly LineTable[];
  readonly rows: string;
}

export function sheafOf(bursts: readonly Burst[]): Sheaf {
  const tables = [...new Set(bursts.flatMap(runsOf).map(({ table }) => table))];
  const rows = bursts.map(
    (burst): Row => [
      burst.from,
      burst.to,
      runsOf(burst).map((run) => [tables.indexOf(run.table), run.first, run.count]),
    ],
  );
  return { tables, rows: JSON.stringify(rows) };
}

export function burstsOf(body: Burst | Sheaf): Burst[] {
  if ('lastRun' in body) return [body];
  return (JSON.parse(body.rows) as Row[]).flatMap(([from, to, runs]) => {
    let lastRun: LineRun | null = null;
    for (const [index, first, count] of runs) {
      const table = body.tables[index];
      if (table) lastRun = lineRun(table, first, count, lastRun);
    }
    return lastRun ? [{ lastRun, from, to }] : [];
  });
}
