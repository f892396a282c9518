import type { Builtin } from './builtin.ts';
import { colon, evalBuiltin, exec, exit, letBuiltin, loopJumps, returnBuiltin, shift, source } from './control.ts';
import { declare, exportBuiltin, local, readonly, unset } from './declare.ts';
import { cd, dirs, popd, pushd, pwd } from './directories.ts';
import { getopts } from './getopts.ts';
import { compgen, help, history } from './help.ts';
import { bg, disown, fg, jobs, wait } from './jobs.ts';
import { ulimit, umask } from './limits.ts';
import { alias, builtin, command, hash, type, unalias } from './lookup.ts';
import { mapfile, read } from './read.ts';
import { set, shopt } from './set.ts';
import { trap } from './trap.ts';
import { kill, printf, test } from './twins.ts';

const GROUPS = [
  [colon, evalBuiltin, exec, exit, letBuiltin, ...loopJumps, returnBuiltin, shift, source],
  [declare, exportBuiltin, local, readonly, unset, set, shopt],
  [cd, dirs, popd, pushd, pwd],
  [getopts, mapfile, read],
  [kill, printf, test],
  [bg, disown, fg, jobs, trap, wait, ulimit, umask],
  [alias, builtin, command, hash, type, unalias, compgen, help, history],
];

/** Every builtin, under its name and each of its aliases. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  GROUPS.flat().flatMap((spec) => [spec.name, ...(spec.aliases ?? [])].map((name) => [name, spec] as const)),
);
