import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { baseName, directoryName } from '../../world/files/paths.ts';
import { choice, lastOf } from './conventions.ts';
import { Copier, type CopySettings } from './copying.ts';
import { DESTINATION_OPTIONS, pairUp } from './destinations.ts';
import { makeWithParents } from './mkdir.ts';
import { ALL_ATTRIBUTES } from './transfer.ts';

const OPTIONS = {
  archive: { flags: '-a --archive', help: 'copy trees with their links and attributes' },
  recursive: { flags: '-r -R --recursive', help: 'copy directories' },
  usual: { flags: '-p', help: 'keep mode, owner and times' },
  preserve: {
    flags: '--preserve',
    value: 'LIST',
    optional: true,
    help: 'keep mode, ownership, timestamps, links or all',
  },
  links: { flags: '-d', help: 'copy links as links' },
  never: { flags: '-P --no-dereference', help: 'follow no symbolic link' },
  always: { flags: '-L --dereference', help: 'follow every symbolic link' },
  start: { flags: '-H', help: 'follow links that are operands' },
  force: { flags: '-f --force', help: 'remove a destination that cannot be opened' },
  removeFirst: { flags: '--remove-destination', help: 'remove each destination first' },
  interactive: { flags: '-i --interactive', help: 'ask before overwriting' },
  noClobber: { flags: '-n --no-clobber', help: 'never overwrite' },
  update: { flags: '-u --update', help: 'overwrite only older files' },
  link: { flags: '-l --link', help: 'make hard links, not copies' },
  symlink: { flags: '-s --symbolic-link', help: 'make symbolic links, not copies' },
  oneFileSystem: { flags: '-x --one-file-system', help: 'stay on this mount' },
  parents: { flags: '--parents', help: 'keep the whole source path below the directory' },
  ...DESTINATION_OPTIONS,
} as const;

const USUAL = ['mode', 'ownership', 'timestamps'];
const PRESERVED = {
  '': USUAL,
  all: [...ALL_ATTRIBUTES],
  ...Object.fromEntries([...ALL_ATTRIBUTES].map((name) => [name, [name]])),
};

function settingsOf({ options, given }: Arguments<typeof OPTIONS>): CopySettings {
  const recursive = options.recursive || options.archive;
  const follow = lastOf(given, 'archive', 'links', 'never', 'always', 'start') ?? (recursive ? 'never' : 'start');
  const kept = new Set([
    ...(options.archive || options.usual ? USUAL : []),
    ...(options.archive || options.links ? ['links'] : []),
    ...(options.preserve?.split(',').flatMap((word) => choice('--preserve', word, PRESERVED)) ?? []),
  ]);
  return {
    ...options,
    recursive,
    kept,
    follow: follow === 'archive' || follow === 'links' ? 'never' : follow,
    clobber: lastOf(given, 'interactive', 'noClobber'),
    linking: lastOf(given, 'link', 'symlink'),
    backups: options,
  };
}

export const cp = defineCommand({
  name: 'cp',
  summary: 'copy files and directories',
  usage: '[OPTION]... SOURCE... DEST',
  options: OPTIONS,
  notSimulated:
    '--attributes-only --copy-contents --no-preserve --reflink --sparse --strip-trailing-slashes -Z --context',
  *run(proc, args): Run {
    const { options, operands } = args;
    const copier = new Copier(proc, settingsOf(args));
    let status = 0;
    for (const pair of pairUp(
      proc,
      operands,
      options,
      options.parents ? (path) => path.replace(/^\/+/, '') : baseName,
    )) {
      if (options.parents) makeWithParents(proc, directoryName(pair[1]));
      if (!(yield* copier.copy(pair))) status = 1;
    }
    return status;
  },
});
