import { defineCommand } from '../../../kernel/command.ts';
import type { Arguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { table } from '../../../text/table.ts';
import { type Inode, mountOf } from '../../../world/files/disk.ts';
import { ANY_ADDRESS } from '../../../world/network/addresses.ts';
import type { Endpoint } from '../../../world/network/sockets.ts';
import { hostLabel, portLabel } from '../../network/labels.ts';
import { printable } from '../process-table.ts';
import { type Held, openFiles } from './open-files.ts';
import * as select from './selection.ts';

const COMMAND_WIDTH = 9;
const TYPES = { file: 'REG', directory: 'DIR', device: 'CHR', symlink: 'LINK' } as const;
const PLUS_FLAGS = new Map([
  ['+L', '--links'],
  ['+D', '--tree'],
  ['+d', '--directory'],
  ['+c', '--width'],
]);

const OPTIONS = {
  pids: { flags: '-p', value: 'PIDS', repeats: true, help: 'files of these processes; ^ leaves one out' },
  users: { flags: '-u', value: 'USERS', repeats: true, help: 'files of these users' },
  commands: { flags: '-c', value: 'NAME', repeats: true, help: 'files of commands that start with this' },
  descriptors: { flags: '-d', value: 'FDS', repeats: true, help: 'these descriptors' },
  addresses: { flags: '-i', value: 'ADDRESS', optional: true, repeats: true, help: 'sockets: [tcp][@HOST][:PORT]' },
  states: { flags: '-s', value: 'TCP:STATE', repeats: true, help: 'only sockets in this state' },
  links: { flags: '--links', value: 'N', optional: true, help: 'typed +L: link counts; +L1 finds deleted files' },
  trees: { flags: '--tree', value: 'DIRECTORY', repeats: true, help: 'typed +D: files anywhere below a directory' },
  directories: { flags: '--directory', value: 'DIRECTORY', repeats: true, help: 'typed +d: files directly in it' },
  width: { flags: '--width', value: 'N', help: 'typed +c: how much of a command name to show' },
  all: { flags: '-a', help: 'every selection must hold, instead of any' },
  terse: { flags: '-t', help: 'print only process ids' },
  numericHosts: { flags: '-n', help: 'addresses as numbers' },
  numericPorts: { flags: '-P', help: 'ports as numbers' },
  numericUsers: { flags: '-l', help: 'users as numbers' },
  quiet: { flags: '-w', help: 'no warnings, of which there are none here' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

/** Turns the flags that start with a plus, and the optional word after -i, into what the option parser reads. */
function respell(words: readonly Bytes[]): Bytes[] {
  const spelt: Bytes[] = [];
  for (const word of words) {
    const [, letters = '', plus = '', value = ''] = /^\+(a?)([LDdc])(.*)$/s.exec(word) ?? [];
    const last = spelt.at(-1) ?? '';
    if (letters) spelt.push('-a');
    if (plus) spelt.push(PLUS_FLAGS.get(`+${plus}`) + (value && `=${value}`));
    else if (last === '--links' && /^\d+$/.test(word)) spelt[spelt.length - 1] += `=${word}`;
    else if (/^-[a-zP]*i$/.test(last) && /^([46:@]|tcp|udp)/i.test(word)) spelt[spelt.length - 1] += word;
    else spelt.push(word.startsWith('+') ? `--${word}` : word);
  }
  return spelt;
}

function selectionOf(proc: Proc, options: Options, paths: Bytes[]): select.Test {
  const kinds: select.Test[][] = [];
  const required = options.states.map(select.byState);
  const add = (lists: Bytes[], read: (item: Bytes) => select.Test): void => {
    const items = lists.flatMap((list) => list.split(','));
    kinds.push(items.filter((item) => !item.startsWith('^')).map(read));
    for (const test of items.filter((item) => item.startsWith('^')).map((item) => read(item.slice(1))))
      required.push((held) => !test(held));
  };
  add(options.pids, select.byPid);
  add(options.users, (item) => select.byUser(proc, item));
  add(options.commands, select.byCommand);
  add(options.descriptors, select.byDescriptor);
  kinds.push(options.addresses.map((spec) => select.byAddress(proc, spec)));
  kinds.push([
    ...paths.map((path) => select.byFile(proc, path)),
    ...options.trees.map((path) => select.byDirectory(proc, path, true)),
    ...options.directories.map((path) => select.byDirectory(proc, path, false)),
  ]);
  if (options.links) kinds.push([({ inode }) => inode !== undefined && inode.links < Number(options.links)]);
  const given = kinds.filter((tests) => tests.length > 0);
  const work = required.length + given.flat().length;
  return (held) => {
    proc.spend(work);
    const holds = (tests: select.Test[]): boolean => tests.some((test) => test(held));
    const isSelected = options.all || given.length === 0 ? given.every(holds) : given.some(holds);
    return isSelected && required.every((test) => test(held));
  };
}

function deviceNumber({ host }: Proc, inode: Inode): string {
  if (inode.kind === 'device') return '1,3';
  const [, letter, partition] = /^\/dev\/..([a-z])(\d*)$/.exec(mountOf(host.disk, inode).device) ?? [];
  return letter ? `8,${(letter.charCodeAt(0) - 'a'.charCodeAt(0)) * 16 + Number(partition)}` : '0,23';
}

function describeEnd(proc: Proc, options: Options, { address, port }: Endpoint): string {
  const name = options.numericHosts ? address : hostLabel(proc, address);
  return `${address === ANY_ADDRESS ? '*' : name}:${portLabel(port, options.numericPorts)}`;
}

/** TYPE, DEVICE, SIZE/OFF, NLINK, NODE and NAME. */
function describeTarget(proc: Proc, options: Options, { inode, socket, target }: Held): Bytes[] {
  if (socket) {
    const ends = [socket.local, socket.peer ?? []].flat().map((end) => describeEnd(proc, options, end));
    return ['IPv4', String(socket.number), '0t0', '', 'TCP', `${ends.join('->')} (${socket.state})`];
  }
  if (inode) {
    const size = inode.kind === 'device' ? '0t0' : String(inode.size);
    return [
      TYPES[inode.kind],
      deviceNumber(proc, inode),
      size,
      String(inode.links),
      String(inode.number),
      printable(target),
    ];
  }
  const number = Number(/\d+/.exec(target)?.[0] ?? 0);
  if (target.startsWith('/dev/')) return ['CHR', `136,${number}`, '0t0', '1', String(number + 3), target];
  return ['unix', '0,8', '0t0', '', String(number), 'type=STREAM (CONNECTED)'];
}

function describeAll(proc: Proc, options: Options, found: readonly Held[]): Bytes {
  const { accounts } = proc;
  const heading = ['COMMAND', 'PID', 'USER', 'FD  ', 'TYPE', 'DEVICE', 'SIZE/OFF', 'NLINK', 'NODE', 'NAME'];
  const rows = found.map((held) => {
    const { name, pid, uid } = held.process;
    return [
      printable(name).slice(0, Number(options.width ?? COMMAND_WIDTH) || undefined),
      String(pid),
      options.numericUsers ? String(uid) : accounts.userName(uid),
      `${String(held.use).padStart(3)}${held.access.padEnd(2)}`,
      ...describeTarget(proc, options, held),
    ];
  });
  if (options.links !== undefined) return table([heading, ...rows], 'lrrrrrrrrl');
  return table(
    [heading, ...rows].map((row) => row.toSpliced(heading.indexOf('NLINK'), 1)),
    'lrrrrrrrl',
  );
}

export const lsof = defineCommand({
  name: 'lsof',
  summary: 'list open files and sockets',
  usage: '[OPTION]... [+L1] [+D DIRECTORY] [FILE | MOUNT]...',
  notes: 'Without root, only your own processes are seen. Mapped libraries are not listed.',
  options: OPTIONS,
  prepare: respell,
  notSimulated: '-? -A -b -C -D -e -E -f -F -g -h -k -K -L -m -M -N -o -O -Q -r -R -S -T -U -v -V -x -X -z -Z',
  describeMisuse: ({ message, flag }) =>
    `lsof: ${flag ? `illegal option character: ${flag.replace(/^-+\+?/, '')}` : message}\nTry 'lsof --help'.\n`,
  *run(proc, { options, operands }): Run {
    const isSelected = selectionOf(proc, options, operands);
    const found = openFiles(proc).filter(isSelected);
    if (found.length === 0) return 1;
    const pids = new Set(found.map(({ process }) => String(process.pid)));
    proc.print(options.terse ? joinLines([...pids]) : describeAll(proc, options, found));
    return 0;
  },
});
