import { type Entry, each, type Reader } from './entry.ts';

export interface Health {
  service: string;
  port: number;
  /** `unhealthy` is a problem of its own, and `degraded` one in something that it calls. */
  status: string;
  detail: string;
}

const STATUS_ROW = /^(\w+) +(\d+) +\S+ +(healthy|degraded|unhealthy|crashed) +\S+ +\S+ *(.*)$/gm;
const HEALTHZ = /"service": ?"(\w+)",\s*"status": ?"(\w+)",\s*"error": ?(?:null|"((?:[^"\\]|\\.)*)")/g;

const portCalled = (command: string): number => Number(/(?:localhost|127\.0\.0\.1):(\d+)/.exec(command)?.[1] ?? 0);

/** From `status` and `/healthz`. */
export const health: Reader<Health> = {
  key: ({ service }) => service,
  read: ({ command, output }) => [
    ...each(output, STATUS_ROW, (service, port, status, detail) => ({ service, port: +port, status, detail })),
    ...each(output, HEALTHZ, (service, status, detail) => ({ service, port: portCalled(command), status, detail })),
  ],
};

/** A route for operators, from the list that a service gives of its routes. */
export const control: Reader<{ port: number; path: string }> = {
  key: ({ port, path }) => `${port}${path}`,
  read: ({ command, output }) =>
    each(output, /"POST (\/\w+\/[\w/]+)"/g, (path) => ({ port: portCalled(command), path })),
};

/** From `config SERVICE`, or a `SERVICE.conf` that was printed. */
export const setting: Reader<{ service: string; name: string; value: string }> = {
  key: ({ service, name }) => `${service} ${name}`,
  read({ command, output }) {
    const service = (/(?:^|[;&] *)config (\w+)/.exec(command) ?? /([\w-]+)\.conf\b/.exec(command))?.[1] ?? '';
    return each(output, /^(?:\S*?([\w-]+)\.conf: ?)?(\w+) ?= ?([^#\n]*)/gm, (file, name, value) => ({
      service: file || service,
      name,
      value: value.trim(),
    })).filter((fact) => fact.service !== '');
  },
};

/** From `queue status`. */
export const queue: Reader<{ depth: number; limit: number; oldestSeconds: number; isPaused: boolean }> = {
  key: () => 'queue',
  read: ({ output }) =>
    each(output, /^depth: +(\d+) of (\d+)\noldest: +(\d+) s\ndelivery: (.*)/gm, (depth, limit, oldest, delivery) => ({
      depth: +depth,
      limit: +limit,
      oldestSeconds: +oldest,
      isPaused: delivery === 'paused',
    })),
};

/** A port that nginx could not reach, from its error log. */
export const deadUpstream: Reader<{ port: number }> = {
  key: ({ port }) => port,
  read: ({ output }) =>
    each(output, /connect\(\) failed.* upstream: "\w+:\/\/[^:/]+:(\d+)/g, (port) => ({ port: +port })),
};

/** Where nginx is told to send requests, from its files. `file` is empty if the output does not say. */
export const proxyPass: Reader<{ file: string; port: number }> = {
  key: ({ file, port }) => `${file} ${port}`,
  read: ({ command, output }) =>
    each(output, /^(?:(\/[^:\s]+):)?(?:\d+:)?\s*proxy_pass \w+:\/\/[^:/]+:(\d+)/gm, (file, port) => ({
      file: file || (/\/etc\/nginx\/\S+/.exec(command)?.[0] ?? ''),
      port: +port,
    })),
};

/** From a deploy log. `time` is Unix time in milliseconds. */
export const release: Reader<{ version: string; previous: string; time: number }> = {
  key: ({ time }) => time,
  read: ({ output }) =>
    each(output, /^(\S+Z) deploy (\S+) \(was (\S+)\)/gm, (time, version, previous) => ({
      version,
      previous,
      time: Date.parse(time),
    })),
};

function failedLogins({ command, output }: Entry): { address: string; count: number }[] {
  const counts = new Map<string, number>();
  const counted = /fail/i.test(command) ? [...output.matchAll(/^ *(\d+) (?:from )?(\d+(?:\.\d+){3})$/gm)] : [];
  for (const [, count = '1', address = ''] of [
    ...counted,
    ...output.matchAll(/(\d)?Failed password for .* from (\S+)/g),
  ])
    counts.set(address, (counts.get(address) ?? 0) + Number(count));
  return [...counts].map(([address, count]) => ({ address, count }));
}

/** Failed logins by address, from the auth log or a count of it. */
export const guesser: Reader<{ address: string; count: number }> = {
  key: ({ address }) => address,
  read: failedLogins,
};

/** Words in any output that say what kind of trouble this is. */
export const PHRASES = {
  noSpace: /No space left on device|disk is full/i,
  refused: /Connection refused/i,
  timedOut: /timed out|timeout expired/i,
  outOfMemory: /Out of memory|oom-kill/i,
  denied: /Permission denied/,
  missing: /No such file or directory/,
  panicked: /panicked/,
  locked: /is locked|holds? the lock|\.lock\b/,
  poolExhausted: /pool exhausted|too many (?:clients|connections)/,
  overloaded: /overloaded|queue is full/,
  corrupt: /checksum|corrupt|not valid JSON/,
  unresolved: /NXDOMAIN|SERVFAIL|not resolve/,
  unreachable: /unreachable|No route to host|100% packet loss/i,
  notAllowed: /is not allowed to|not in the sudoers file|Operation not permitted|may not call/,
} as const;

export type Phrase = keyof typeof PHRASES;

/** `line` is the last one that had the phrase. */
export const phrase: Reader<{ name: Phrase; line: string }> = {
  key: ({ name }) => name,
  read({ output }) {
    const lines = output.split('\n');
    return (Object.keys(PHRASES) as Phrase[]).flatMap((name) => {
      const line = lines.findLast((text) => PHRASES[name].test(text));
      return line ? [{ name, line }] : [];
    });
  },
};

/** A request that was answered with HTTP 500, from a log whose lines begin with the time. */
export const serverError: Reader<{ time: string }> = {
  key: ({ time }) => time,
  read: ({ output }) => each(output, /^(?:\S+:)?(\d{4}-\d\d-\d\dT\S+) .* 500 /gm, (time) => ({ time })),
};
