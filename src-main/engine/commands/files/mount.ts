import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { table } from '../../text/table.ts';
import type { Mount } from '../../world/files/disk.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { fstabOf, volumeNamed } from '../../world/files/volumes.ts';
import { MOUNT_FAILURE, mountDevice, mountFromFstab } from './volumes.ts';

const optionsOf = ({ readOnly, device }: Mount): string =>
  `${readOnly ? 'ro' : 'rw'}${device.startsWith('/dev/') ? '' : ',nosuid'},noatime`;

function mountsOf(proc: Proc): Mount[] {
  proc.consulted('mounts');
  return [...proc.host.disk.mounts.values()];
}

function mountNamed(proc: Proc, name: Bytes): Mount | undefined {
  const path = absolutePath(proc.process.cwd, name);
  return mountsOf(proc).find((mount) => mount.path === path || mount.device === name);
}

function remount(proc: Proc, name: Bytes, readOnly: boolean): void {
  const mount = mountNamed(proc, name);
  if (!proc.isRoot) throw new CommandError(`${name}: must be superuser to use mount.`, MOUNT_FAILURE);
  if (!mount) throw new CommandError(`${name}: mount point not mounted or bad option.`, MOUNT_FAILURE);
  const open = [...proc.host.processes.values()].flatMap((process) => process.files);
  const isBusy = open.some(
    (file) => file.access === 'w' && proc.host.disk.inodes.get(file.inode)?.mount === mount.path,
  );
  if (readOnly && !mount.readOnly && isBusy)
    throw new CommandError(`${mount.path}: mount point is busy.`, MOUNT_FAILURE);
  if (!readOnly && mount.readOnly && proc.host.disk.damaged?.has(mount.device))
    throw new CommandError(
      `${mount.path}: cannot remount ${mount.device} read-write, is write-protected.`,
      MOUNT_FAILURE,
    );
  mount.readOnly = readOnly;
  proc.changed('file', `remounted ${readOnly ? 'read-only' : 'read-write'}`, mount.path);
}

/** What -v says: of the file system that was named, or for -a of every line of fstab. */
function whatWasMounted(proc: Proc, before: ReadonlySet<Bytes>, name: Bytes | undefined): Bytes[] {
  const named = name === undefined ? undefined : mountNamed(proc, name);
  if (name !== undefined) return named ? [`mount: ${named.device} mounted on ${named.path}.`] : [];
  return fstabOf(proc.world, proc.host).map(({ path }) => {
    const isIgnored = path === '/' || !proc.host.disk.mounts.has(path);
    return `${path.padEnd(25)}: ${isIgnored ? 'ignored' : `${before.has(path) ? 'already' : 'successfully'} mounted`}`;
  });
}

export const mount = defineCommand({
  name: 'mount',
  summary: 'list file systems, or mount one',
  usage: '[-t TYPE] | -a | [-o OPTIONS] [DEVICE] DIRECTORY',
  options: {
    all: { flags: '-a --all', help: 'mount what /etc/fstab lists' },
    options: { flags: '-o --options', value: 'LIST', repeats: true, help: 'remount, ro, rw, defaults and noatime' },
    types: { flags: '-t --types', value: 'LIST', help: 'list these types only' },
    readOnly: { flags: '-r --read-only', help: 'as -o ro' },
    verbose: { flags: '-v --verbose', help: 'say what is done' },
  },
  notSimulated: `-B --bind -c -f --fake -F --fork -i -l -L --label -m --mkdir -M --move -n --no-mtab -N -O
    -R --rbind -s -T --fstab -U --uuid -w --rw --source --target -h -V`,
  *run(proc, { options, operands }): Run {
    const words = options.options.flatMap((list) => list.split(','));
    const [first, second] = operands;
    const unknown = words.find((word) => !/^(remount|r[ow]|defaults|noatime)$/.test(word));
    const readOnly = options.readOnly || words.findLast((word) => /^r[ow]$/.test(word)) === 'ro';
    const before = new Set(proc.host.disk.mounts.keys());
    if (unknown !== undefined) throw new NotSimulated(`the mount option ${unknown}`);
    if (first === undefined && !options.all) {
      const mounts = mountsOf(proc).filter(({ type }) => options.types?.split(',').includes(type) ?? true);
      proc.print(joinLines(mounts.map((one) => `${one.device} on ${one.path} type ${one.type} (${optionsOf(one)})`)));
    } else if (options.types !== undefined && options.types !== 'ext4')
      throw new NotSimulated(`mounting ${options.types}`);
    else if (first !== undefined && words.includes('remount')) remount(proc, second ?? first, readOnly);
    else if (first !== undefined && second !== undefined) mountDevice(proc, first, second, readOnly);
    else mountFromFstab(proc, first, readOnly);
    if (options.verbose && (first !== undefined || options.all))
      proc.print(joinLines(whatWasMounted(proc, before, second ?? first)));
    return 0;
  },
});

const FINDMNT_COLUMNS: ReadonlyMap<string, (mount: Mount) => string> = new Map([
  ['TARGET', ({ path }: Mount): string => path],
  ['SOURCE', ({ device }: Mount): string => device],
  ['FSTYPE', ({ type }: Mount): string => type],
  ['OPTIONS', optionsOf],
]);

/** Holds each line of fstab against the disks, as the next boot would. */
function verifyFstab(proc: Proc): number {
  const { world, host } = proc;
  proc.consulted('mounts');
  let errors = 0;
  let warnings = 0;
  for (const { source, path, type, options } of fstabOf(world, host)) {
    const volume = volumeNamed(world, host, source);
    const isOptional = options.includes('noauto');
    const problems = [
      !proc.files.peek(path) && `unreachable${isOptional ? '' : ' on boot required'} target: No such file or directory`,
      !volume &&
        /^(\/dev\/|\w+=)/.test(source) &&
        `unreachable${isOptional ? '' : ' on boot required'} source: ${source}`,
      volume && type !== 'auto' && type !== volume.type && `${type} does not match with on-disk ${volume.type}`,
    ].filter(Boolean);
    if (isOptional) warnings += problems.length;
    else errors += problems.length;
    if (problems.length > 0)
      proc.print(joinLines([path, ...problems.map((text) => `   [${isOptional ? 'W' : 'E'}] ${text}`)]));
  }
  if (errors + warnings === 0) proc.print('Success, no errors or warnings detected\n');
  else
    proc.printError(
      `\n0 parse errors, ${errors} error${errors === 1 ? '' : 's'}, ${warnings} warning${warnings === 1 ? '' : 's'}\n`,
    );
  return errors > 0 ? 1 : 0;
}

export const findmnt = defineCommand({
  name: 'findmnt',
  summary: 'find a file system',
  usage: '[OPTION]... [DEVICE|MOUNTPOINT]',
  notes: 'The mounts are always shown as a list.',
  options: {
    target: { flags: '-T --target', value: 'PATH', help: 'the mount that holds this path' },
    types: { flags: '-t --types', value: 'LIST', help: 'these types only' },
    output: { flags: '-o --output', value: 'LIST', help: 'any of TARGET, SOURCE, FSTYPE and OPTIONS' },
    verify: { flags: '-x --verify', help: 'check /etc/fstab' },
    noHeadings: { flags: '-n --noheadings', help: 'leave out the headings' },
    list: { flags: '-l --list', help: 'a list, not a tree, as always here' },
  },
  notSimulated: `-A -a -b -C -c -D --df -d -e -F -f -i -J --json -k -M --mountpoint -m -N -O --options -P -p -R -r --raw
    -S --source -s --fstab -U -u -v -w --real --pseudo -h -V`,
  *run(
    proc,
    { options: { target, types, output = 'TARGET,SOURCE,FSTYPE,OPTIONS', noHeadings, verify }, operands: [name] },
  ): Run {
    if (verify) return verifyFstab(proc);
    const headings = output.toUpperCase().split(',');
    const unknown = headings.find((heading) => !FINDMNT_COLUMNS.has(heading));
    if (unknown !== undefined) throw new NotSimulated(`the column ${unknown}`);
    const mounts = mountsOf(proc)
      .filter((one) => name === undefined || one === mountNamed(proc, name))
      .filter(({ path }) => target === undefined || path === proc.files.peek(target)?.mount)
      .filter(({ type }) => types?.split(',').includes(type) ?? true);
    if (mounts.length === 0) return 1;
    const rows = mounts.map((one) => headings.map((heading) => FINDMNT_COLUMNS.get(heading)?.(one) ?? ''));
    proc.print(table(noHeadings ? rows : [headings, ...rows], ''));
    return 0;
  },
});
