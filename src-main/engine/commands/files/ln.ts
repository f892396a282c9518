import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { canonicalPath, relativePath } from '../../world/files/canonical.ts';
import { directoryName } from '../../world/files/paths.ts';
import { forEach, must } from '../operands.ts';
import { confirm, lastOf, quoted } from './conventions.ts';
import { backUp, DESTINATION_OPTIONS, type Pair, pairUp } from './destinations.ts';

const OPTIONS = {
  symbolic: { flags: '-s --symbolic', help: 'make symbolic links, not hard ones' },
  force: { flags: '-f --force', help: 'replace what is there' },
  interactive: { flags: '-i --interactive', help: 'ask before replacing' },
  noDereference: { flags: '-n --no-dereference', help: 'treat a link to a directory as a plain name' },
  relative: { flags: '-r --relative', help: 'with -s, point there by a relative path' },
  logical: { flags: '-L --logical', help: 'link to what a symbolic link points to' },
  physical: { flags: '-P --physical', help: 'link to a symbolic link itself, as by default' },
  ...DESTINATION_OPTIONS,
} as const;

type LnArguments = Arguments<typeof OPTIONS>;

function targetOf(proc: Proc, [source, name]: Pair, { options, given }: LnArguments): Bytes {
  const access = `failed to access ${quoted(source)}`;
  if (options.relative) {
    const real = (path: Bytes): Bytes => must(access, () => canonicalPath(proc.files, path, 'none'));
    return relativePath(real(directoryName(name)), real(source));
  }
  if (options.symbolic) return source;
  const follows = lastOf(given, 'logical', 'physical') === 'logical';
  const found = must(access, () => proc.files.find(source, follows));
  if (found.inode.kind === 'directory') throw new CommandError(`${source}: hard link not allowed for directory`);
  return follows ? found.path : source;
}

/** Clears the way for a link, and says whether to go on. */
function* makeRoom(proc: Proc, [source, name]: Pair, args: LnArguments): Run<boolean> {
  const { files } = proc;
  const replacing = lastOf(args.given, 'force', 'interactive');
  const existing = files.peek(name, false);
  if (!existing || !replacing) return true;
  if (existing.kind === 'directory') throw new CommandError(`${name}: cannot overwrite directory`);
  const isSame = files.peek(source, false) && files.find(source, false).path === files.find(name, false).path;
  if (isSame) throw new CommandError(`${quoted(source)} and ${quoted(name)} are the same file`);
  return replacing === 'force' || (yield* confirm(proc, `replace ${quoted(name)}`));
}

function* link(proc: Proc, pair: Pair, args: LnArguments): Run<void> {
  const { options } = args;
  const { files } = proc;
  const [, name] = pair;
  const target = targetOf(proc, pair, args);
  if (!(yield* makeRoom(proc, pair, args))) return;
  const backup = backUp(proc, name, options);
  const joint = options.symbolic ? '->' : '=>';
  const create = (path: Bytes): void => (options.symbolic ? files.symlink(target, path) : files.link(target, path));
  const place = options.symbolic ? attempt(() => files.locate(name, false)) : undefined;
  const failure = attempt(() => {
    const replaces = (options.force || options.interactive) && files.peek(name, false);
    if (!replaces) return create(name);
    // The old file goes only once the new link exists.
    const temporary = `${directoryName(name)}/.ln${proc.process.pid}`;
    create(temporary);
    const failed = attempt(() => files.rename(temporary, name));
    if (files.peek(temporary, false)) files.unlink(temporary);
    if (failed instanceof SystemError) throw failed;
  });
  if (failure instanceof SystemError) {
    const showsTarget = !options.symbolic && !['EEXIST', 'ENOSPC', 'EROFS'].includes(failure.code);
    const subject = `${quoted(name)}${showsTarget ? ` => ${quoted(target)}` : ''}`;
    throw new CommandError(
      `failed to create ${options.symbolic ? 'symbolic' : 'hard'} link ${subject}: ${failure.message}`,
    );
  }
  if (place && !(place instanceof SystemError)) proc.changed('file', `linked ${target} as`, place.path);
  if (options.verbose)
    proc.print(`${backup ? `${quoted(backup)} ~ ` : ''}${quoted(name)} ${joint} ${quoted(target)}\n`);
}

export const ln = defineCommand({
  name: 'ln',
  summary: 'make links between files',
  usage: '[OPTION]... TARGET... [LINK_NAME|DIRECTORY]',
  options: OPTIONS,
  notSimulated: '-d -F --directory',
  *run(proc, args): Run {
    const { options, operands } = args;
    if (options.relative && !options.symbolic) throw new CommandError('cannot do --relative without --symbolic');
    const into = options.into ?? (operands.length === 1 && !options.notInto ? '.' : undefined);
    const namesLink = operands.length === 2 && proc.files.peek(operands[1] ?? '', false)?.kind === 'symlink';
    const notInto = options.notInto || (options.noDereference && namesLink && into === undefined);
    return yield* forEach(proc, pairUp(proc, operands, { ...options, into, notInto }), (pair) =>
      link(proc, pair, args),
    );
  },
});
