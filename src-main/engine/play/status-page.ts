import { type Frame, type Gauge, isFailing } from '#shared/panels.ts';
import { percent } from '#shared/percent.ts';
import { table } from '../text/table.ts';
import { minutesAndSeconds } from '../text/time.ts';

const COLUMNS = 80;
const GAP = '  ';

const duration = (ms: number): string => (ms >= 1000 ? `${(ms / 1000).toFixed(1)}s` : `${Math.round(ms)}ms`);

/** Nothing, if there are no rows. */
function section(heading: string[], alignment: string, rows: string[][]): string {
  return rows.length > 0 ? table([heading, ...rows], alignment, GAP).replace(/ +$/gm, '') : '';
}

/** Joins pieces into as few lines of `width` as will hold them. */
function packed(pieces: string[], gap: string, width: number): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    const joined = `${lines.at(-1)}${gap}${piece}`;
    if (lines.length > 0 && joined.length <= width) lines[lines.length - 1] = joined;
    else lines.push(piece);
  }
  return lines;
}

export function alertLines({ alerts }: Frame, at: number): string {
  const width = COLUMNS - 'TICKET    for 000:00'.length;
  const rows = alerts.flatMap(({ severity, summary, since }) =>
    packed(summary.split(' '), ' ', width).map((line, index) =>
      index === 0 ? [severity.toUpperCase(), line, `for ${minutesAndSeconds(at - since)}`] : ['', line],
    ),
  );
  return rows.length > 0 ? table(rows, 'lll', GAP) : 'No alert is firing.\n';
}

function summaryLines({ traffic, errors, p95Ms, health, budget }: Frame, at: number): string {
  const customers = `customers: ${traffic.toFixed(1)} req/s, ${percent(errors)} failing, p95 ${duration(p95Ms)}`;
  return `T+${minutesAndSeconds(at)}  health: ${percent(health)}  error budget: ${percent(budget)} left\n${customers}\n`;
}

function serviceLines({ services }: Frame): string {
  const rows = services.map(({ name, status, traffic, errors, p95Ms, saturation, role }) => [
    name,
    status,
    traffic.toFixed(1),
    percent(errors),
    duration(p95Ms),
    percent(saturation),
    role ?? '',
  ]);
  const roles = services.some(({ role }) => role !== null) ? 'ROLE' : '';
  return section(['SERVICE', 'STATUS', 'REQ/S', 'ERRORS', 'P95', 'SATURATION', roles], 'llrrrrl', rows);
}

function gaugeText({ name, value, unit, limit }: Gauge): string {
  if (unit === '%') return `${name} ${value}%`;
  const shownUnit = unit.length > 2 && name.toLowerCase().includes(unit) ? '' : unit;
  return `${name} ${value}${limit === null ? '' : `/${limit}`} ${shownUnit}`.trimEnd();
}

/** Rows whose last cell is a list, which goes on in further rows where it is too long. */
function listRows(rows: { cells: string[]; list: string[] }[], indent: number): string[][] {
  return rows.flatMap(({ cells, list }) =>
    packed(list, GAP, COLUMNS - indent).map((line, index) => [...cells.map((cell) => (index === 0 ? cell : '')), line]),
  );
}

const longestName = (things: { name: string }[]): number => Math.max(0, ...things.map(({ name }) => name.length));

function gaugeLines({ services }: Frame): string {
  const rows = services.map(({ name, gauges }) => ({ cells: [name], list: gauges.map(gaugeText) }));
  return section(['SERVICE', 'GAUGES'], 'll', listRows(rows, longestName(services) + GAP.length));
}

function callLines({ services, calls }: Frame): string {
  const rows = services.map(({ name }) => ({
    cells: [name],
    list: calls
      .filter((call) => call.from === name && isFailing(call))
      .map(({ to, errors }) => `${to} ${percent(errors)}`),
  }));
  return section(['CALLER', 'FAILING CALLS'], 'll', listRows(rows, longestName(services) + GAP.length));
}

function hostLines({ hosts }: Frame): string {
  const rows = hosts.map(({ name, cpu, memory, disks }) => ({
    cells: [name, percent(cpu), percent(memory)],
    list: disks.map(({ mount, used }) => `${mount} ${percent(used)}`),
  }));
  const indent = longestName(hosts) + '  100%  MEMORY  '.length;
  return section(['HOST', 'CPU', 'MEMORY', 'DISKS'], 'lrrl', listRows(rows, indent));
}

/** Like the map, it leaves out a link inside a datacenter while that is well. */
function linkLines({ links, hosts }: Frame): string {
  const groupOf = (host: string): string | null => hosts.find(({ name }) => name === host)?.group ?? null;
  const rows = links
    .filter(({ from, to, status }) => status !== 'up' || groupOf(from) !== groupOf(to))
    .map(({ from, to, device, status, isStandby, used, capacity, latencyMs }) => [
      `${from}--${to}`,
      status,
      `${Math.round(used)}/${capacity}`,
      status === 'down' ? '-' : duration(latencyMs),
      isStandby ? `${device} (standby)` : device,
    ]);
  return section(['LINK', 'STATUS', 'MBIT/S', 'LATENCY', 'DEVICE'], 'llrrl', rows);
}

/** The panels, as text. */
export function statusPage(frame: Frame, at: number): string {
  return [summaryLines, alertLines, serviceLines, gaugeLines, callLines, hostLines, linkLines]
    .map((lines) => lines(frame, at))
    .filter((text) => text !== '')
    .join('\n');
}
