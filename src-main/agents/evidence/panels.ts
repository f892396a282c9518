import type { Frame, ServiceHealth } from '#shared/panels.ts';

/** Where monitoring calls a disk or memory almost full. */
export const NEARLY_FULL = 0.9;

/** Services that are not healthy, deepest first: one whose dependencies are all well comes before those that call it. */
export function failingServices({ services }: Frame): ServiceHealth[] {
  const failing = new Map(
    services.filter(({ status }) => status !== 'healthy').map((service) => [service.name, service]),
  );
  const height = ({ name, needs, status }: ServiceHealth, path: readonly string[]): number => {
    const below = needs.flatMap((need) => (path.includes(need) ? [] : (failing.get(need) ?? [])));
    return Math.max(status === 'down' ? 0 : 0.5, ...below.map((need) => 1 + height(need, [...path, name])));
  };
  return [...failing.values()].sort((a, b) => height(a, []) - height(b, []));
}

export function fullMounts({ hosts }: Frame): { host: string; path: string; used: number }[] {
  return hosts.flatMap(({ name, disks }) =>
    disks.filter(({ used }) => used >= NEARLY_FULL).map(({ mount, used }) => ({ host: name, path: mount, used })),
  );
}

export const isFiring = ({ alerts }: Frame, name: string): boolean => alerts.some((alert) => alert.name === name);
