import type { Briefing } from '#shared/drill.ts';
import type { Frame } from '#shared/panels.ts';
import { table } from '../text/table.ts';
import { minutesAndSeconds } from '../text/time.ts';

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const duration = (ms: number): string => (ms >= 1000 ? `${(ms / 1000).toFixed(1)}s` : `${Math.round(ms)}ms`);

function alertLines({ alerts }: Frame, at: number): string {
  const rows = alerts.map(({ severity, summary, since }) => [
    severity.toUpperCase(),
    summary,
    `for ${minutesAndSeconds(at - since)}`,
  ]);
  return rows.length > 0 ? table(rows, 'lll', '  ') : 'No alert is firing.\n';
}

/** The panels, as text. */
export function statusPage(frame: Frame, at: number): string {
  const services = frame.services.map(({ name, status, traffic, errors, p95Ms, saturation }) => [
    name,
    status,
    traffic.toFixed(1),
    percent(errors),
    duration(p95Ms),
    percent(saturation),
  ]);
  const hosts = frame.hosts.map(({ name, cpu, memory, disks }) => [
    name,
    percent(cpu),
    percent(memory),
    disks.map(({ mount, used }) => `${mount} ${percent(used)}`).join('  '),
  ]);
  const links = frame.links.map(({ from, to, status, used, capacity, latencyMs }) => [
    `${from}--${to}`,
    status,
    `${Math.round(used)}/${capacity}`,
    duration(latencyMs),
  ]);
  return [
    `T+${minutesAndSeconds(at)}  customers: ${frame.traffic.toFixed(1)} req/s, ${percent(frame.errors)} failing, p95 ${duration(frame.p95Ms)}  error budget: ${percent(frame.budget)} left\n`,
    alertLines(frame, at),
    table([['SERVICE', 'STATUS', 'REQ/S', 'ERRORS', 'P95', 'SATURATION'], ...services], 'llrrrr', '  '),
    table([['HOST', 'CPU', 'MEMORY', 'DISKS'], ...hosts], 'lrrl', '  '),
    ...(links.length > 0 ? [table([['LINK', 'STATUS', 'MBIT/S', 'LATENCY'], ...links], 'llrr', '  ')] : []),
  ].join('\n');
}

/** Narrow enough for a small window with a large font. */
export function wrapped(text: string): string {
  return text.replace(/(.{1,66})(?: +|$)/gm, '$1\n').replaceAll('\n\n', '\n');
}

export function briefingPage({ title, story, question }: Briefing, frame: Frame, at: number): string {
  const asked = question ? [wrapped(`Question: ${question}`)] : [];
  const closing = 'You have sudo. Type "incident" to report, get help or finish.\n';
  return [`== ${title} ==\n`, wrapped(story), ...asked, alertLines(frame, at), closing].join('\n');
}
