import type { Command } from '../kernel/command.ts';
import { createCluster } from '../services/postgres/cluster.ts';
import { clusterIn } from '../services/postgres/state.ts';
import { encodeUtf8, joinLines } from '../text/bytes.ts';
import { KIB, MIB } from '../text/sizes.ts';
import { DAY } from '../text/time.ts';
import { Accounts } from '../world/accounts.ts';
import { hash } from '../world/chance.ts';
import { filler, type Segment } from '../world/files/content.ts';
import {
  allocatedBytes,
  blankInode,
  createInode,
  type Disk,
  type Mount,
  mountOf,
  ROOT_INODE,
  writable,
} from '../world/files/disk.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { InodeTable } from '../world/files/inode-table.ts';
import { baseName, directoryName } from '../world/files/paths.ts';
import { CGROUPS } from '../world/files/proc-node.ts';
import { executable } from '../world/files/programs.ts';
import { issue, pemOf } from '../world/network/certificates.ts';
import { openFirewall, type Rule } from '../world/network/firewall.ts';
import { IP_FORWARD } from '../world/network/journey.ts';
import type { Host, World } from '../world/world.ts';
import type { FileSpec, HostSpec, Image } from './fleet.ts';

const BYTES_PER_INODE = 16 * KIB;
const RESERVED_SHARE = 0.05;
const FIRST_INODE = 131_074;
/** These take no inode of a disk, and need only a number that no file has. */
const GENERATED_TOPS = new Map([
  ['/proc', 1],
  [CGROUPS, 3],
]);
const INSTALLED_DAYS_AGO = 212;
const TRACEROUTE_PROBES: Partial<Rule> = { protocol: 'udp', ports: [[33_434, 33_534]] };
const BINARY_FILLER = '\0\x01\xfe\x10\0\0\x9c\x04\0\xa7\0\0\x08\x80\0\0';

function mountsOf(spec: HostSpec): Mount[] {
  const kernelMounts = [
    { path: '/proc', device: 'proc', type: 'proc', size: 0 },
    { path: CGROUPS, device: 'cgroup2', type: 'cgroup2', size: 0 },
    { path: '/dev', device: 'udev', type: 'devtmpfs', size: spec.memory / 2 - 24 * MIB },
    { path: '/run', device: 'tmpfs', type: 'tmpfs', size: Math.floor(spec.memory / MIB / 10) * MIB },
  ];
  return [...kernelMounts, ...spec.mounts].map(({ path, device, type, size }) => ({
    path,
    device,
    type,
    totalBytes: size,
    reservedBytes: type === 'ext4' ? size * RESERVED_SHARE : 0,
    usedBytes: 0,
    totalInodes: size / BYTES_PER_INODE,
    usedInodes: 0,
    writtenBytes: 0,
    readOnly: false,
  }));
}

function blankHost({ now, network }: World, name: string, spec: HostSpec): Host {
  const root = blankInode(ROOT_INODE, { kind: 'directory', mount: '/', mode: 0o755, uid: 0, gid: 0 }, now);
  const mounts = new Map(mountsOf(spec).map((mount) => [mount.path, mount]));
  const disk: Disk = { mounts, inodes: new InodeTable(), nextInode: FIRST_INODE, storedBytes: 0 };
  disk.inodes.set(ROOT_INODE, root);
  Object.assign(mountOf(disk, root), { usedBytes: allocatedBytes(root), usedInodes: 1 });
  const firewall = openFirewall();
  const neighbours = spec.address.replace(/\d+$/, '0/24');
  const accepted: Partial<Rule>[] = [
    { interface: 'lo' },
    { states: ['RELATED', 'ESTABLISHED'] },
    { protocol: 'icmp' },
    ...(network ? [TRACEROUTE_PROBES] : []),
    ...spec.openPorts.map((port): Partial<Rule> => ({ protocol: 'tcp', ports: [[port, port]] })),
    ...spec.privatePorts.map((port): Partial<Rule> => ({ protocol: 'tcp', source: neighbours, ports: [[port, port]] })),
  ];
  firewall.INPUT.rules = accepted.map((rule) => ({ ...rule, verdict: 'ACCEPT', packets: 0 }));
  firewall.INPUT.policy = 'DROP';
  return {
    name,
    address: spec.address,
    cores: spec.cores,
    memoryBytes: spec.memory,
    swapBytes: spec.swap,
    bootedAt: now,
    clockErrorMs: 0,
    disk,
    processes: new Map(),
    nextPid: 1,
    units: new Map(),
    listeners: [],
    firewall,
    journal: [],
    stores: new Map(),
    sysctl: new Map(spec.forwards ? [[IP_FORWARD, '1']] : []),
    load: [0, 0, 0],
    totals: { busyMs: 0, waitingMs: 0, outOfMemoryKills: 0 },
    unforwarded: [],
    signals: [],
    exits: [],
    launches: [],
  };
}

function attachMounts(world: World, host: Host): void {
  const files = filesAsRoot(world, host);
  for (const { path } of host.disk.mounts.values()) {
    if (path === '/') continue;
    files.makeDirectories(directoryName(path));
    const seed = { kind: 'directory', mount: path, mode: 0o755, uid: 0, gid: 0 } as const;
    const number = GENERATED_TOPS.get(path);
    const top = number ? blankInode(number, seed, world.now) : createInode(host.disk, seed, world.now);
    host.disk.inodes.set(top.number, top);
    const parent = writable(host.disk, files.stat(directoryName(path)).number);
    parent.entries?.set(baseName(path), top.number);
    parent.links++;
  }
}

function writeAccounts(world: World, host: Host, images: readonly Image[]): void {
  const users = images.flatMap((image) => image.users);
  const groups = [
    ...users.map(({ name, uid }): [string, number] => [name, uid]),
    ...images.flatMap((image) => Object.entries(image.groups)),
  ].sort((a, b) => a[1] - b[1]);
  const membersOf = (group: string): string[] =>
    users.filter((user) => user.groups.includes(group)).map((user) => user.name);
  const files = filesAsRoot(world, host);
  files.makeDirectories('/etc');
  files.write(
    '/etc/passwd',
    joinLines(
      users.map(({ name, uid, comment, home, shell }) => `${name}:x:${uid}:${uid}:${comment}:${home}:${shell}`),
    ),
  );
  files.write('/etc/group', joinLines(groups.map(([name, gid]) => `${name}:x:${gid}:${membersOf(name).join(',')}`)));
}

function writeNames(world: World, host: Host): void {
  const files = filesAsRoot(world, host);
  files.write('/etc/hostname', `${host.name}\n`);
  files.write('/etc/hosts', `127.0.0.1\tlocalhost\n${host.address}\t${host.name}.internal ${host.name}\n`);
  files.write('/etc/resolv.conf', `nameserver ${world.fleet.dns.server}\nsearch internal\n`);
}

const programSize = (name: string): number => 30 * KIB + (hash(0, name) % 2000) * 64;

function contentOf({ text, size, program, build }: FileSpec): Segment[] {
  if (program) return executable({ name: program, build }, size ?? programSize(program));
  return size === undefined ? [encodeUtf8(text)] : filler(encodeUtf8(text) || BINARY_FILLER, size);
}

function installFile(world: World, host: Host, path: string, spec: FileSpec): void {
  const files = filesAsRoot(world, host);
  const isDirectory = path.endsWith('/');
  files.makeDirectories(isDirectory ? path : directoryName(path));
  const writtenAt = world.now + (INSTALLED_DAYS_AGO - spec.daysOld) * DAY;
  if (spec.link) files.symlink(spec.link, path);
  else if (spec.pem) files.write(path, pemOf(spec.pem, issue(world.fleet.traffic.site, writtenAt)));
  else if (!isDirectory) files.write(path, contentOf(spec), 'truncate', spec.program ? 0o777 : 0o666);
  const accounts = new Accounts(world, host);
  const [user = '', group = user] = spec.owner.split(':');
  const inode = writable(host.disk, files.stat(path, false).number);
  inode.uid = accounts.user(user)?.uid ?? 0;
  inode.gid = accounts.group(group)?.gid ?? 0;
  if (spec.mode) inode.mode = Number.parseInt(spec.mode, 8);
  if (spec.device) Object.assign(inode, { kind: 'device', target: spec.device, mode: 0o666 });
  inode.modifiedAt = writtenAt - (hash(0, path) % (DAY / 4));
  inode.changedAt = inode.modifiedAt;
}

function filesOf({ files, forEach }: Image): [string, FileSpec][] {
  const repeated = forEach.flatMap(({ names, files: pattern }) =>
    names.map((name): Image['files'] => JSON.parse(JSON.stringify(pattern).replaceAll('{name}', name))),
  );
  return [...repeated, files].flatMap((each) => Object.entries(each));
}

function installCommands(world: World, host: Host, spec: HostSpec, commands: Iterable<Command>): void {
  const files = filesAsRoot(world, host);
  const images = [...spec.images];
  if (world.network) images.push('routed');
  if (world.fleet.hosts.size > 1) images.push('many-hosts');
  for (const command of new Set(commands)) {
    if (command.image && !images.includes(command.image)) continue;
    for (const name of [command.name, ...(command.aliases ?? [])]) {
      const content = executable({ name: command.name, build: '' }, programSize(command.name));
      files.write(`/usr/${command.admin ? 'sbin' : 'bin'}/${name}`, content, 'truncate', 0o777);
    }
  }
}

/** Adds a host with its disks, accounts and files in place, and nothing running. */
export function installHost(world: World, name: string, spec: HostSpec, commands: Iterable<Command>): void {
  const then = { ...world, now: world.now - INSTALLED_DAYS_AGO * DAY };
  const host = blankHost(then, name, spec);
  const images = [...spec.images.flatMap((image) => world.fleet.images.get(image) ?? []), spec];
  attachMounts(then, host);
  writeAccounts(then, host, images);
  writeNames(then, host);
  for (const image of images) {
    for (const [path, file] of filesOf(image)) installFile(then, host, path, file);
    for (const [path, cluster] of Object.entries(image.clusters))
      host.stores.set(path, createCluster(cluster, world.now, clusterIn(host, path)));
  }
  installCommands(then, host, spec, commands);
  world.hosts.set(name, host);
}
