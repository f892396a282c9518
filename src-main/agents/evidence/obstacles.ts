import type { Reader } from './entry.ts';

/** Lines that say what stands in a service's way. The first group, if any, is what they are about. */
const OBSTACLES = {
  unwritable: /(?:create|open|write) (\/\S+)\/[^/\s]+: Permission denied/,
  openFiles: /Too many open files/,
  cpuQuota: /^CPUQuota=\d\d?%/m,
  staleUnit: /changed on disk/,
  pidFile: /already running as pid \d+, according to (\S+)/,
  slowStart: /Failed with result 'timeout'/,
  portTaken: /listen on \S+:(\d+): Address already in use/,
  oomKilled: /Failed with result 'oom-kill'/,
  noRight: /permission denied for ((?:sequence|table) \w+)/,
  noResolver: /Temporary failure in name resolution/,
  noRoute: /\.internal\b.*No route to host/,
} as const;

export type Obstacle = keyof typeof OBSTACLES;
export const OBSTACLE_NAMES = Object.keys(OBSTACLES) as Obstacle[];

export const obstacle: Reader<{ name: Obstacle; subject: string }> = {
  key: ({ name }) => name,
  read: ({ output }) =>
    OBSTACLE_NAMES.flatMap((name) => {
      const found = OBSTACLES[name].exec(output);
      return found ? { name, subject: found[1] ?? '' } : [];
    }),
};

/** The unit with the most memory, from `systemd-cgtop -m`. */
export const largestUnit: Reader<{ unit: string }> = {
  key: () => 'largest',
  read({ command, output }) {
    const unit = /systemd-cgtop -m/.test(command) && /^system\.slice\/([\w@-]+)\.service/m.exec(output)?.[1];
    return unit ? [{ unit }] : [];
  },
};
