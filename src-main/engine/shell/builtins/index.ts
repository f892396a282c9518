import type { Builtin } from './builtin.ts';
import { colon, evalBuiltin, exec, exit, letBuiltin, loopJumps, returnBuiltin, shift, source } from './control.ts';
import { declare, exportBuiltin, local, readonly, unset } from './declare.ts';
import { cd, dirs, popd, pushd, pwd } from './directories.ts';
import { mapfile, read } from './read.ts';
import { set, shopt } from './set.ts';
import { test } from './twins.ts';

const GROUPS = [
  [colon, evalBuiltin, exec, exit, letBuiltin, ...loopJumps, returnBuiltin, shift, source],
  [declare, exportBuiltin, local, readonly, unset, set, shopt],
  [cd, dirs, popd, pushd, pwd],
  [mapfile, read],
  [test],
];

/** Every builtin, under its name and each of its aliases. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  GROUPS.flat().flatMap((builtin) =>
    [builtin.name, ...(builtin.aliases ?? [])].map((name) => [name, builtin] as const),
  ),
);
