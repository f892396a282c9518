import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseMode } from '../../world/files/modes.ts';
import { directoryName } from '../../world/files/paths.ts';
import { forEach, must } from '../operands.ts';
import { gidNamed, uidNamed } from './chown.ts';
import { quoted } from './conventions.ts';
import { Copier } from './copying.ts';
import { DESTINATION_OPTIONS, pairUp } from './destinations.ts';
import { makeWithParents } from './mkdir.ts';

export const install = defineCommand({
  name: 'install',
  summary: 'copy files and set their attributes',
  usage: '[OPTION]... SOURCE... DEST | -d DIRECTORY...',
  options: {
    directory: { flags: '-d --directory', help: 'make directories' },
    parents: { flags: '-D', help: 'make the directories that lead to the destination' },
    mode: { flags: '-m --mode', value: 'MODE', help: 'use this in place of 755' },
    owner: { flags: '-o --owner', value: 'OWNER', help: 'set the owner' },
    group: { flags: '-g --group', value: 'GROUP', help: 'set the group' },
    timestamps: { flags: '-p --preserve-timestamps', help: 'keep the time of modification' },
    ...DESTINATION_OPTIONS,
  },
  notSimulated: '-c -C --compare -s --strip --strip-program --preserve-context -Z --context',
  *run(proc, { options, operands }): Run {
    const { files, accounts } = proc;
    const { owner, group, verbose } = options;
    const mode = parseMode(options.mode ?? '755')?.(0, options.directory, 0);
    const uid = owner === undefined ? undefined : uidNamed(accounts, owner);
    const gid = group === undefined ? undefined : gidNamed(accounts, group);
    if (mode === undefined) throw new CommandError(`invalid mode '${options.mode}'`);
    if (owner !== undefined && uid === undefined) throw new CommandError(`invalid user '${owner}'`);
    if (group !== undefined && gid === undefined) throw new CommandError(`invalid group '${group}'`);
    const make = (path: Bytes): void => {
      for (const made of makeWithParents(proc, path))
        if (verbose) proc.print(`install: creating directory ${quoted(made)}\n`);
    };
    const setAttributes = (path: Bytes): void => {
      must(`cannot change ownership of ${quoted(path)}`, () => files.chown(path, { uid, gid }));
      must(`cannot change permissions of ${quoted(path)}`, () => files.chmod(path, mode));
    };
    if (options.directory && operands.length > 0) {
      return yield* forEach(proc, operands, (path) => {
        make(path);
        setAttributes(path);
      });
    }
    if (options.parents) make(options.into ?? directoryName(operands.at(-1) ?? '.'));
    const kept = new Set(options.timestamps ? ['timestamps'] : []);
    const copier = new Copier(proc, {
      follow: 'start',
      recursive: false,
      kept,
      verbose,
      removeFirst: true,
      backups: options,
    });
    let failed = false;
    const status = yield* forEach(proc, pairUp(proc, operands, options), function* (pair): Run<void> {
      if (yield* copier.copy(pair)) setAttributes(pair[1]);
      else failed = true;
    });
    return failed ? 1 : status;
  },
});
