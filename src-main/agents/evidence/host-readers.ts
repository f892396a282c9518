import { type Entry, each, type Reader } from './entry.ts';

const UNITS = 'KMGT';

/** Reads sizes such as `8.2G`. A bare number counts in `unit` bytes. */
function bytesOf(size: string, unit: number): number {
  const power = UNITS.indexOf(size.at(-1) ?? '') + 1;
  return Number.parseFloat(size) * (power > 0 ? 1024 ** power : unit);
}

/** From `df`. `used` runs from 0 to 1. */
export const mount: Reader<{ path: string; used: number }> = {
  key: ({ path }) => path,
  read: ({ output }) =>
    each(output, /^\S+(?: +\S+){3} +(\d+)% +(\/\S*)$/gm, (used, path) => ({ path, used: +used / 100 })),
};

/** From `du`, which lists directories too. */
export const usage: Reader<{ path: string; bytes: number }> = {
  key: ({ path }) => path,
  read: ({ output }) =>
    each(output, /^([\d.]+[KMGT]?)\t(\/\S*)$/gm, (size, path) => ({ path, bytes: bytesOf(size, 1024) })),
};

export interface FileFact {
  path: string;
  /** As `ls` shows it, such as `-rw-r--r--`. */
  mode: string;
  owner: string;
  bytes: number;
}

const LISTED_FILE = /^([-dl][-rwxsStT]{9})\S* +\d+ +(\S+) +\S+ +([\d.]+[KMGT]?) +\w{3} +\d+ +[\d:]+ (\S+)/;

function listedFiles({ command, output }: Entry): FileFact[] {
  let directory = /\bls(?: +-\S+)* +(\/[^\s;|]*)/.exec(command)?.[1];
  return output.split('\n').flatMap((line) => {
    directory = /^(\/\S*):$/.exec(line)?.[1] ?? directory;
    const [, mode, owner = '', size = '', name = ''] = LISTED_FILE.exec(line) ?? [];
    const path = name.startsWith('/') ? name : directory && `${directory.replace(/\/$/, '')}/${name}`;
    return mode && path ? [{ path, mode, owner, bytes: bytesOf(size, 1) }] : [];
  });
}

/** From `ls -l`. */
export const file: Reader<FileFact> = { key: ({ path }) => path, read: listedFiles };

export interface ProcessFact {
  pid: number;
  user: string;
  /** Percentages, as `ps` and `top` give them. */
  cpu: number;
  memory: number;
  command: string;
}

const PS_ROW = /^(\S+) +(\d+) +([\d.]+) +([\d.]+) +\d+ +\d+ +\S+ +\S+ +\S+ +\d+:\d+ (.+)$/gm;
const TOP_ROW = /^ *(\d+) (\S+) +\S+ +-?\d+(?: +\S+){3} +[A-Z] +([\d.]+) +([\d.]+) +[\d:.,]+ (.+)$/gm;

/** From `ps aux` and `top`. */
export const process: Reader<ProcessFact> = {
  key: ({ pid }) => pid,
  read: ({ output }) => [
    ...each(output, PS_ROW, (user, pid, cpu, memory, command) => ({
      pid: +pid,
      user,
      cpu: +cpu,
      memory: +memory,
      command,
    })),
    ...each(output, TOP_ROW, (pid, user, cpu, memory, command) => ({
      pid: +pid,
      user,
      cpu: +cpu,
      memory: +memory,
      command,
    })),
  ],
};

export interface Holder {
  path: string;
  pid: number;
  user: string;
  program: string;
  isDeleted: boolean;
}

function fuserRows(output: string): Holder[] {
  let path = '';
  return each(output, /^(?:(\/\S+):)? +(\S+) +(\d+) [.a-zA-Z]{5} (\S+)$/gm, (named, user, pid, program) => {
    path = named || path;
    return { path, pid: +pid, user, program, isDeleted: false };
  });
}

const LSOF_ROW = /^(\S+) +(\d+) +(\S+) +\d+[rwu]\w? +REG .* (\/\S+)( \(deleted\))?$/gm;

/** Who has a file open, from `fuser -v` and `lsof`. */
export const holder: Reader<Holder> = {
  key: ({ path, pid }) => `${pid} ${path}`,
  read: ({ output }) => [
    ...fuserRows(output),
    ...each(output, LSOF_ROW, (program, pid, user, path, gone) => ({
      path,
      pid: +pid,
      user,
      program,
      isDeleted: gone !== '',
    })),
  ],
};

/** From `ss -ltn` and `netstat -ltn`. Without `-p` and root, `program` is empty. */
export const listener: Reader<{ port: number; program: string }> = {
  key: ({ port }) => port,
  read: ({ output }) => [
    ...each(output, /LISTEN +\d+ +\d+ +\S+:(\d+) +\S+(?: +users:\(\("([^"]+)")?/g, (port, program) => ({
      port: +port,
      program,
    })),
    ...each(output, /^tcp6? +\d+ +\d+ \S+:(\d+) +\S+ +LISTEN *(?:\d+\/([\w-]+))?/gm, (port, program) => ({
      port: +port,
      program,
    })),
  ],
};

export interface UnitFact {
  name: string;
  /** Such as `active`, `inactive` or `failed`. */
  state: string;
  /** What follows in brackets, such as `running` or `Result: signal`. */
  detail: string;
}

/** From `systemctl status` and `systemctl list-units`. */
export const unit: Reader<UnitFact> = {
  key: ({ name }) => name,
  read: ({ output }) =>
    [
      /^\S+ ([\w@.-]+)\.service\b.*\n(?: .*\n)*? +Active: (\w+) \(([^)]*)\)/gm,
      /^\S* *([\w@.-]+)\.service +loaded +(\w+) +(\S+)/gm,
    ].flatMap((pattern) => each(output, pattern, (name, state, detail) => ({ name, state, detail }))),
};

/** From a crontab, and from what cron logs as it starts a job. */
export const cronJob: Reader<{ script: string; user: string }> = {
  key: ({ script }) => script,
  read({ command, output }) {
    const owner = /crontab.* -u (\S+)/.exec(command)?.[1] ?? (/\bsudo\b/.test(command) ? 'root' : '');
    return [
      ...each(output, /^(?:[\d*/,-]+ +){5}(\/\S+)/gm, (script) => ({ script, user: owner })),
      ...each(output, /CRON\[\d+\]: \((\S+)\) CMD \((\/[^\s)]+)/g, (user, script) => ({ script, user })),
    ];
  },
};

/** A script that a shell could not start. */
export const unrunnable: Reader<{ script: string; reason: 'missing' | 'denied' }> = {
  key: ({ script }) => script,
  read: ({ output }) =>
    each(output, /sh: (?:(?:line )?\d+: )?(\/\S+): (Permission denied|No such file|not found)/g, (script, words) => ({
      script,
      reason: words === 'Permission denied' ? 'denied' : 'missing',
    })),
};

/** From `ip route`. A network on the host's own cable has no `via`, and `source` is the host's address in it. */
export const route: Reader<{ network: string; via: string; device: string; source: string; isDown: boolean }> = {
  key: ({ network }) => network,
  read: ({ output }) =>
    each(output, /^(default|[\d./]+) (?:via (\S+) )?dev (\S+)(.*)$/gm, (network, via, device, rest) => ({
      network,
      via,
      device,
      source: /src (\S+)/.exec(rest)?.[1] ?? '',
      isDown: rest.includes('linkdown'),
    })),
};
