import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import { type CallHealth, type Gauge, isFailing, type ServiceHealth } from '#shared/panels.ts';
import type { Look, Tone } from '../components/badge.tsx';
import { formatCompact, formatLatency, formatPercent, formatRate } from '../format.ts';

export interface Selection {
  selected: string | null;
  onSelect(name: string | null): void;
}

export const STATUSES: Record<ServiceHealth['status'], Look> = {
  healthy: { label: 'healthy', icon: CircleCheck, tone: 'good' },
  degraded: { label: 'degraded', icon: TriangleAlert, tone: 'warn' },
  down: { label: 'down', icon: CircleX, tone: 'bad' },
};

export function toneOfUse(share: number): Tone {
  if (share >= 0.95) return 'bad';
  return share >= 0.8 ? 'warn' : 'accent';
}

/** The one figure that says most about a service. */
export function headline({ status, errors, traffic, p95Ms }: ServiceHealth): string {
  if (status === 'down' || traffic === 0) return status;
  return errors >= 0.01 ? `${formatPercent(errors)} err` : formatLatency(p95Ms);
}

export function flowText(call: CallHealth, suffix = ' failing'): string {
  if (call.traffic === 0 && isFailing(call)) return 'no answer';
  return formatRate(call.traffic) + (isFailing(call) ? `, ${formatPercent(call.errors)}${suffix}` : '');
}

export function withUnit(value: number, unit: string): string {
  return `${formatCompact(value)}${unit === '%' || unit === '' ? '' : ' '}${unit}`;
}

function gaugeText({ value, unit, limit }: Gauge): string {
  return limit === null || unit === '%' ? withUnit(value, unit) : `${formatCompact(value)} of ${withUnit(limit, unit)}`;
}

/** All that a map knows of a service, for its tooltip and for screen readers. */
export function describe({ name, host, status, role, gauges }: ServiceHealth, calls: CallHealth[]): string {
  return [
    `${name} on ${host}: ${status}${role === null ? '' : `, ${role}`}`,
    ...gauges.map((gauge) => `${gauge.name}: ${gaugeText(gauge)}`),
    ...calls.filter(({ from }) => from === name).map((call) => `Calls ${call.to}: ${flowText(call)}`),
    ...calls.filter(({ to }) => to === name).map((call) => `Called by ${call.from}: ${flowText(call)}`),
  ].join('\n');
}
