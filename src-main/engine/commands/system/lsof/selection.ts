import { NotSimulated } from '../../../errors.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { directoryName, isWithin } from '../../../world/files/paths.ts';
import type { Endpoint } from '../../../world/network/sockets.ts';
import { portNamed } from '../../network/labels.ts';
import { uidOf } from '../process-table.ts';
import { type Held, isSameFile } from './open-files.ts';

export type Test = (held: Held) => boolean;

export function byPid(item: Bytes): Test {
  if (!/^\d+$/.test(item)) throw new UsageError(`illegal process ID: ${item}`);
  return ({ process }) => process.pid === Number(item);
}

export function byUser(proc: Proc, item: Bytes): Test {
  const uid = uidOf(proc, item);
  if (uid === undefined) throw new UsageError(`can't get UID for ${item}`);
  return ({ process }) => process.uid === uid;
}

export function byCommand(item: Bytes): Test {
  if (item.startsWith('/')) throw new NotSimulated('a regular expression after -c');
  return ({ process }) => process.name.startsWith(item);
}

export function byDescriptor(item: Bytes): Test {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(item) ?? [];
  return ({ use }) => (typeof use === 'number' ? use >= Number(first) && use <= Number(last) : use === item);
}

function byPort(item: Bytes): (port: number) => boolean {
  const named = portNamed(item);
  const [, first = named, last = first] = /^(\d+)(?:-(\d+))?$/.exec(item) ?? [];
  if (first === undefined) throw new UsageError(`unknown service ${item} for tcp in: -i :${item}`);
  return (port) => port >= Number(first) && port <= Number(last);
}

/** Reads `[46][protocol][@host][:ports]`. */
export function byAddress({ host }: Proc, spec: Bytes): Test {
  const [whole, version, protocol, name, ports] = /^([46])?(tcp|udp)?(?:@([^:]+))?(?::(.+))?$/i.exec(spec) ?? [];
  if (whole === undefined) throw new UsageError(`unknown protocol name (${spec.split(/[@:]/)[0]}) in: -i ${spec}`);
  const address =
    new Map([
      ['localhost', '127.0.0.1'],
      [host.name, host.address],
    ]).get(name ?? '') ?? name;
  const portTests = ports?.split(',').map(byPort);
  const isWanted = (end: Endpoint | null): boolean =>
    end !== null && (!address || end.address === address) && (portTests?.some((test) => test(end.port)) ?? true);
  const canExist = version !== '6' && protocol?.toLowerCase() !== 'udp';
  return ({ socket }) => canExist && socket !== undefined && (isWanted(socket.local) || isWanted(socket.peer));
}

/** `-s TCP:LISTEN` narrows the sockets and leaves files alone. */
export function byState(spec: Bytes): Test {
  const [, negation, states] = /^TCP:(\^)?([A-Z_,\d]+)$/.exec(spec.toUpperCase()) ?? [];
  if (!states) throw new NotSimulated(`-s ${spec}`);
  return ({ socket }) => !socket || states.split(',').includes(socket.state) !== Boolean(negation);
}

/** A mount point or its device stands for every file on it. */
export function byFile(proc: Proc, path: Bytes): Test {
  const mounts = [...proc.host.disk.mounts.values()];
  const found = attempt(() => proc.files.find(path));
  const mount = mounts.find(
    (each) => each.device === path || (!(found instanceof SystemError) && each.path === found.path),
  );
  if (mount) return ({ inode }) => inode?.mount === mount.path;
  if (!(found instanceof SystemError)) return (held) => isSameFile(held, found.inode);
  proc.warn(`status error on ${path}: ${found.message}`);
  return () => false;
}

/** lsof searches a directory by walking it, so it finds no deleted file this way. */
export function byDirectory(proc: Proc, path: Bytes, isDeep: boolean): Test {
  const found = attempt(() => proc.files.find(path));
  if (found instanceof SystemError) throw new UsageError(`WARNING: can't stat(${path}): ${found.message}`);
  const isInside = (target: Bytes): boolean =>
    isDeep ? isWithin(target, found.path) : target === found.path || directoryName(target) === found.path;
  return ({ inode, target }) => inode?.mount === found.inode.mount && inode.links > 0 && isInside(target);
}
