import { type Arguments, type OptionSpec, parseArguments, UsageError } from '../../../kernel/options.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';

export const TAR_GRAMMAR = {
  options: {
    create: { flags: '-c --create', help: 'make an archive' },
    extract: { flags: '-x --extract --get', help: 'unpack an archive' },
    list: { flags: '-t --list', help: 'list an archive' },
    file: { flags: '-f --file', value: 'ARCHIVE', help: 'the archive; by default standard input or output' },
    gzip: { flags: '-z --gzip --gunzip', help: 'the archive is compressed' },
    directory: { flags: '-C --directory', value: 'DIR', repeats: true, help: 'work in this directory' },
    exclude: { flags: '--exclude', value: 'PATTERN', repeats: true, help: 'leave out what matches' },
    strip: { flags: '--strip-components', value: 'N', help: 'drop this many leading names when unpacking' },
    wildcards: { flags: '--wildcards', help: 'the members named are patterns' },
    follow: { flags: '-h --dereference', help: 'store what links point to' },
    permissions: { flags: '-p --preserve-permissions --same-permissions', help: 'ignore the umask, as root does' },
    noOwner: { flags: '--no-same-owner', help: 'unpack as yourself' },
    keepOld: { flags: '-k --keep-old-files', help: 'replace nothing' },
    toStdout: { flags: '-O --to-stdout', help: 'unpack to standard output' },
    removeFiles: { flags: '--remove-files', help: 'remove files once they are stored' },
    verbose: { flags: '-v --verbose', help: 'name each member' },
  },
  notSimulated: `-A -a --auto-compress -B -b -d --diff --compare --delete -F -G -g -H --format -I -i -j --bzip2 -J --xz -K -L
    -l -M -m --touch -N --newer -n -o -P --absolute-names -R -r --append -S --sparse -s -T --files-from -U -u --update -V -W
    -w -X --exclude-from -Z --zstd --lzma --null --owner --group --mode --mtime --numeric-owner --same-owner --overwrite
    --one-file-system --no-recursion --sort --transform --totals --checkpoint --exclude-vcs --xattrs --acls --warning
    --ignore-failed-read --skip-old-files --no-same-permissions --newer-mtime`,
} as const;

export type TarArguments = Arguments<typeof TAR_GRAMMAR.options>;

/** In `tar czf a.tgz etc` the first word is all flags, whose arguments follow it in order. */
function withDashes([first = '', ...rest]: readonly Bytes[]): Bytes[] {
  if (first.startsWith('-')) return [first, ...rest];
  const specs: OptionSpec[] = Object.values(TAR_GRAMMAR.options);
  const flags = [...first].flatMap((letter) => {
    const takesValue = specs.some((spec) => spec.value && wordsOf(spec.flags).includes(`-${letter}`));
    if (takesValue && rest.length === 0) throw new UsageError(`Old option '${letter}' requires an argument.`);
    return [`-${letter}`, ...rest.splice(0, takesValue ? 1 : 0)];
  });
  return [...flags, ...rest];
}

export interface Named {
  name: Bytes;
  /** What the -C options before it come to. Empty, or with a final slash. */
  base: Bytes;
}

export const baseOf = (directories: readonly Bytes[]): Bytes =>
  directories.reduce((base, next) => `${next.startsWith('/') ? '' : base}${next}/`, '');

/** Each -C applies to the names after it, so the words are also read one run of options at a time. */
export function parseTarArguments(typed: readonly Bytes[]): TarArguments & { named: Named[] } {
  const words = withDashes(typed);
  const named: Named[] = [];
  const directories: Bytes[] = [];
  const inOrder = { ...TAR_GRAMMAR, parsing: 'posix' } as const;
  for (let rest = words; rest.length > 0; ) {
    const { options, operands } = parseArguments(inOrder, ['tar', ...rest]);
    directories.push(...options.directory);
    const next = operands.findIndex((word, index) => index > 0 && /^-./.test(word));
    const base = baseOf(directories);
    for (const name of operands.splice(0, next < 0 ? operands.length : next)) named.push({ name, base });
    rest = operands;
  }
  return { ...parseArguments(TAR_GRAMMAR, ['tar', ...words]), named };
}
