import { decrossOpt, decrossTwoLayer, type Graph, graphConnect, sugiyama } from 'd3-dag';
import type { Size } from './use-size.ts';

export type Call = [caller: string, called: string];

/** A service, or the place where a call passes through a row. `x` runs from 0 to 1. */
interface Stop {
  service: string | null;
  x: number;
}

/** The order of things on the map, which does not depend on its size. */
export interface MapPlan {
  rows: Stop[][];
  routes: { call: Call; stops: Stop[] }[];
}

/** `x` and `y` are its centre. */
export interface Box extends Size {
  x: number;
  y: number;
}

export interface MapLayout extends Size {
  boxes: Map<string, Box>;
  /** From the caller's box, through a box of no width in each row between, to the box of the service called. */
  routes: { call: Call; boxes: Box[] }[];
}

const TYPICAL_BOX = [80, 1] as const;
const GAP_PX = { least: 3, usual: 10 };
const ROW_GAP_PX = { least: 14, most: 64 };
const WIDEST_SLOT_PX = 190;

/** The fewest crossings possible. The solver refuses a graph that would take it long, and a heuristic takes over. */
function arrange(graph: Graph<string, Call>): number {
  const layout = sugiyama().nodeSize(TYPICAL_BOX).gap([GAP_PX.usual, 0]);
  try {
    return layout.decross(decrossOpt().check('slow'))(graph).width;
  } catch {
    return layout.decross(decrossTwoLayer())(graph).width;
  }
}

/** Puts services in rows, each below all that call it. */
export function planMap(calls: Call[]): MapPlan {
  if (calls.length === 0) return { rows: [], routes: [] };
  const graph = graphConnect()(calls);
  const width = arrange(graph);
  const rows: Stop[][] = [];
  function addStop(service: string | null, x: number, y: number): Stop {
    const stop = { service, x: x / width };
    const row = Math.floor(y);
    rows[row] = [...(rows[row] ?? []), stop].sort((a, b) => a.x - b.x);
    return stop;
  }
  const services = new Map(Array.from(graph.nodes(), (node) => [node, addStop(node.data, node.x, node.y)]));
  const routes = Array.from(graph.links(), ({ data, source, target, points }) => {
    const between = points.slice(1, -1).map(([x, y]) => addStop(null, x, y));
    return { call: data, stops: [services.get(source), ...between, services.get(target)].flatMap((s) => s ?? []) };
  });
  return { rows, routes };
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const widthOf = (row: Size[]): number => sum(row.map(({ width }) => width));

/** Moves the boxes of a row apart, and back inside `width`, keeping their order. */
function separate(row: Box[], width: number): void {
  const gap = Math.min(GAP_PX.usual, (width - widthOf(row)) / row.length);
  let edge = 0;
  for (const box of row) {
    box.x = Math.max(box.x, edge + box.width / 2);
    edge = box.x + box.width / 2 + gap;
  }
  edge = width;
  for (const box of row.toReversed()) {
    box.x = Math.min(box.x, edge - box.width / 2);
    edge = box.x - box.width / 2 - gap;
  }
}

/** Fits a plan into `room` by changing the gaps, so that names keep their size. It is larger only if it must be. */
export function fitMap(plan: MapPlan, room: Size, sizeOf: (service: string) => Size): MapLayout {
  const placed = new Map<Stop, Box>();
  const boxes = new Map<string, Box>();
  const rows = plan.rows.map((stops) =>
    stops.map((stop) => {
      const box = { x: stop.x, y: 0, ...(stop.service === null ? { width: 0, height: 0 } : sizeOf(stop.service)) };
      placed.set(stop, box);
      if (stop.service !== null) boxes.set(stop.service, box);
      return box;
    }),
  );
  const roomy = Math.max(0, ...rows.map((row) => row.length * WIDEST_SLOT_PX));
  const width = Math.max(Math.min(room.width, roomy), ...rows.map((row) => widthOf(row) + row.length * GAP_PX.least));
  const heights = rows.map((row) => Math.max(...row.map(({ height }) => height)));
  const spare = (room.height - sum(heights)) / Math.max(1, rows.length - 1);
  const rowGap = Math.min(ROW_GAP_PX.most, Math.max(ROW_GAP_PX.least, spare));

  let top = 0;
  for (const [index, row] of rows.entries()) {
    const height = heights[index] ?? 0;
    for (const box of row) Object.assign(box, { x: box.x * width, y: top + height / 2, height: box.height || height });
    separate(row, width);
    top += height + rowGap;
  }
  const routes = plan.routes.map(({ call, stops }) => ({ call, boxes: stops.flatMap((s) => placed.get(s) ?? []) }));
  return { width, height: Math.max(0, top - rowGap), boxes, routes };
}
