import type { Bytes } from '../../text/bytes.ts';
import { matchesGlob } from '../../text/glob.ts';
import { Accounts } from '../../world/accounts.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { baseName, directoryName } from '../../world/files/paths.ts';
import { filesOf, type Placed, readSettings } from '../service.ts';
import { blockOpenedBy, type Context, checkDirective, refuseDuplicates } from './directives.ts';
import type { Server } from './model.ts';
import { USUAL_SCOPE } from './scope.ts';
import { serversOf } from './sites.ts';
import { ConfigError, type Directive, first, fromPrefix, parseDirectives, settingOf } from './syntax.ts';

export const MAIN_CONFIG = '/etc/nginx/nginx.conf';
const INCLUDED_FILES = 100;
/** Every tick's traffic is held against the configuration, so its size is bounded. */
const MOST_DIRECTIVES = 1000;
const MOST_WORKERS = 16;

export interface NginxConfig {
  user: string;
  workers: number;
  connections: number;
  pidFile: Bytes;
  errorLog: Bytes;
  servers: Server[];
}

const ERRNO_NUMBERS: Readonly<Record<string, number>> = {
  ENOENT: 2,
  EACCES: 13,
  ENOTDIR: 20,
  EISDIR: 21,
  ENOSPC: 28,
  EROFS: 30,
  EADDRINUSE: 98,
  EADDRNOTAVAIL: 99,
};

export const describeErrno = (error: SystemError): string => `(${ERRNO_NUMBERS[error.code] ?? 22}: ${error.message})`;

/** Reads a file and all that it includes, and checks each directive where it stands. `seen` collects the files. */
export function readDirectives(
  placed: Placed,
  path: Bytes,
  seen: Bytes[],
  context: Context = 'main',
  where?: Bytes,
): Directive[] {
  const text = attempt(() => readSettings(placed, path));
  if (text instanceof SystemError) throw new ConfigError(`open() "${path}" failed ${describeErrno(text)}`, where);
  if (seen.push(path) > INCLUDED_FILES) throw new ConfigError(`more than ${INCLUDED_FILES} included files`, where);
  const expand = (directives: Directive[], within: Context): Directive[] =>
    directives.flatMap((directive) => {
      if (directive.name === 'include') {
        return includedPaths(placed, directive).flatMap((file) =>
          readDirectives(placed, file, seen, within, directive.where),
        );
      }
      checkDirective(directive, within);
      const inner = blockOpenedBy(directive, within);
      return inner ? { ...directive, children: expand(directive.children ?? [], inner) } : directive;
    });
  return expand(parseDirectives(text, path), context);
}

function includedPaths(placed: Placed, { args, where }: Directive): Bytes[] {
  if (args.length !== 1) throw new ConfigError('invalid number of arguments in "include" directive', where);
  const pattern = fromPrefix(args[0] ?? '');
  if (!/[*?[]/.test(pattern)) return [pattern];
  const names = attempt(() => filesOf(placed).list(directoryName(pattern)));
  const matching =
    names instanceof SystemError
      ? []
      : names.filter((name) => !name.startsWith('.') && matchesGlob(baseName(pattern), name));
  return matching.map((name) => `${directoryName(pattern)}/${name}`);
}

/** Checks a block and those within it, and counts their directives. */
function checkBlock(block: readonly Directive[]): number {
  refuseDuplicates(block);
  return block.reduce((count, { children }) => count + 1 + checkBlock(children ?? []), 0);
}

/** Throws `ConfigError`. */
export function loadConfig(placed: Placed, path = MAIN_CONFIG): NginxConfig {
  const main = readDirectives(placed, path, []);
  if (checkBlock(main) > MOST_DIRECTIVES)
    throw new ConfigError(`more than ${MOST_DIRECTIVES} directives are not simulated`);
  const events = first(main, 'events')?.children;
  if (!events) throw new ConfigError('no "events" section in configuration');
  const user = settingOf(main, 'user') ?? 'nobody';
  if (!new Accounts(placed.world, placed.host).user(user))
    throw new ConfigError(`getpwnam("${user}") failed`, first(main, 'user')?.where);
  const errorLog = settingOf(main, 'error_log') ?? USUAL_SCOPE.errorLog;
  const workers = settingOf(main, 'worker_processes') ?? '1';
  return {
    user,
    workers: Math.min(MOST_WORKERS, workers === 'auto' ? placed.host.cores : Number(workers) || 1),
    connections: Number(settingOf(events, 'worker_connections')) || 512,
    pidFile: settingOf(main, 'pid') ?? '/run/nginx.pid',
    errorLog,
    servers: serversOf(placed, first(main, 'http')?.children ?? [], { ...USUAL_SCOPE, errorLog }),
  };
}
