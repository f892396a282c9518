import type { Proc } from '../../../kernel/proc.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Inode } from '../../../world/files/disk.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import type { Endpoint } from '../../../world/network/sockets.ts';
import type { Process } from '../../../world/processes.ts';
import { type Descriptor, descriptorsOf } from '../../../world/procfs/descriptors.ts';
import { executableOf } from '../../../world/procfs/process-files.ts';
import { socketsSeenBy } from '../../network/sockets/table.ts';
import { processTable } from '../process-table.ts';

const PROCESS_WORK = 200;

/** Something that a process holds: a descriptor, its working or root directory, or its program. */
export interface Held extends Pick<Descriptor, 'target' | 'inode'> {
  process: Process;
  use: 'cwd' | 'rtd' | 'txt' | number;
  access: Descriptor['access'] | '';
  socket?: { local: Endpoint; peer: Endpoint | null; state: 'LISTEN' | 'ESTABLISHED'; number: number };
}

function heldBy(proc: Proc, process: Process): Held[] {
  const { world, host } = proc;
  const files = filesAsRoot(world, host);
  const place = (use: Held['use'], path: Bytes): Held[] => {
    const found = files.peek(path) && files.find(path);
    return found ? [{ process, use, access: '', target: found.path, inode: found.inode }] : [];
  };
  const descriptors = descriptorsOf(host, process).map(({ fd, ...descriptor }): Held => {
    const inode = descriptor.inode ?? (descriptor.target === '/dev/null' ? files.peek('/dev/null') : undefined);
    return { process, use: fd, ...descriptor, inode };
  });
  proc.spend(PROCESS_WORK * (1 + descriptors.length));
  const program = process.role === 'kernel' ? [] : place('txt', executableOf(host, process));
  return [...place('cwd', process.cwd), ...place('rtd', '/'), ...program, ...descriptors];
}

function heldSockets(proc: Proc): Held[] {
  return socketsSeenBy(proc).flatMap(({ family, state, local, peer, holders, inode: number }) => {
    const isListening = state === 'listening';
    const socket: Held['socket'] = {
      local,
      peer: isListening ? null : peer,
      state: isListening ? 'LISTEN' : 'ESTABLISHED',
      number,
    };
    const target = `socket:[${number}]`;
    return family === 'tcp'
      ? holders.map(({ process, fd }): Held => ({ process, use: fd, access: 'u', target, socket }))
      : [];
  });
}

/** All that is open on the host. Only root can look into other users' processes. */
export function openFiles(proc: Proc): Held[] {
  proc.consulted('open-files');
  const sockets = Map.groupBy(heldSockets(proc), (held) => held.process);
  return processTable(proc)
    .filter(({ process }) => proc.isRoot || process.uid === proc.process.uid)
    .flatMap(({ process }) => [...heldBy(proc, process), ...(sockets.get(process) ?? [])]);
}

export const isSameFile = (held: Held, inode: Inode): boolean => held.inode?.number === inode.number;
