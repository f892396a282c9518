import type { ProcNode } from '../files/proc-node.ts';
import type { Process } from '../processes.ts';
import type { Host, World } from '../world.ts';

function descriptorLinks(host: Host, process: Process): Map<string, ProcNode> {
  return new Map(
    process.files.map(({ fd, inode, path }) => {
      const target = host.disk.inodes.get(inode)?.links ? path : `${path} (deleted)`;
      return [String(fd), { kind: 'symlink', uid: process.uid, target, inode }];
    }),
  );
}

function processDirectory(host: Host, process: Process): ProcNode {
  const { uid } = process;
  const fd: ProcNode = { kind: 'directory', uid, mode: 0o500, children: () => descriptorLinks(host, process) };
  return { kind: 'directory', uid, children: () => new Map([['fd', fd]]) };
}

/** /proc as the process `selfPid` sees it. */
export function procRoot(_world: World, host: Host, selfPid: number): ProcNode {
  const children = (): Map<string, ProcNode> => {
    const entries = new Map<string, ProcNode>([['self', { kind: 'symlink', target: String(selfPid) }]]);
    for (const process of host.processes.values()) entries.set(String(process.pid), processDirectory(host, process));
    return entries;
  };
  return { kind: 'directory', children };
}
