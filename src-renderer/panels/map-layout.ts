import type { ServiceHealth } from '#shared/panels.ts';

type Needs = Pick<ServiceHealth, 'name' | 'needs'>;

/** `row` is fractional where a short column is centred beside a tall one. */
export interface Spot {
  column: number;
  row: number;
}

export interface MapLayout {
  /** Only services that call or are called have a spot. */
  spots: Map<string, Spot>;
  edges: { name: string; from: Spot; to: Spot }[];
  columns: number;
  rows: number;
}

/** How many calls deep each service lies, by its longest chain of callers. A cycle is cut where it closes. */
function depthsOf(calls: [caller: string, called: string][]): Map<string, number> {
  const depths = new Map<string, number>();
  function depthOf(name: string): number {
    const known = depths.get(name);
    if (known !== undefined) return known;
    depths.set(name, -1);
    const callers = calls.filter(([, called]) => called === name).map(([caller]) => depthOf(caller));
    const depth = Math.max(-1, ...callers) + 1;
    depths.set(name, depth);
    return depth;
  }
  for (const name of calls.flat()) depthOf(name);
  return depths;
}

/** Lays services out from left to right, each after all that call it. */
export function layOutMap(services: Needs[]): MapLayout {
  const names = new Set(services.map(({ name }) => name));
  const calls = services.flatMap(({ name, needs }) =>
    needs.filter((need) => names.has(need)).map((need): [string, string] => [name, need]),
  );
  const columns = Map.groupBy(depthsOf(calls), ([, depth]) => depth);
  const rows = Math.max(0, ...Array.from(columns.values(), (members) => members.length));
  const spots = new Map<string, Spot>();
  for (const members of columns.values()) {
    for (const [index, [name, column]] of members.entries()) {
      spots.set(name, { column, row: index + (rows - members.length) / 2 });
    }
  }
  const edges = calls.flatMap(([caller, called]) => {
    const [from, to] = [spots.get(caller), spots.get(called)];
    return from && to ? [{ name: `${caller} ${called}`, from, to }] : [];
  });
  return { spots, edges, columns: columns.size, rows };
}
