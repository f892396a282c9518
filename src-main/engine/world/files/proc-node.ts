import type { Bytes } from '../../text/bytes.ts';
import { blankInode, type Inode } from './disk.ts';

export const CGROUPS = '/sys/fs/cgroup';

/** Whether a file system is a view of the host, with nothing on a disk. */
export const isGenerated = (mount: string | undefined): boolean => mount === '/proc' || mount === CGROUPS;

/** One entry of such a file system. It has no state of its own: it is a view of the host. */
export type ProcNode = { uid?: number; mode?: number } & (
  | { kind: 'file'; read(): Bytes; write?(text: Bytes): void }
  | { kind: 'directory'; children(): Map<Bytes, ProcNode> }
  /** With `inode`, following the link reaches that file even when it has been deleted. */
  | { kind: 'symlink'; target: Bytes; inode?: number }
);

const USUAL_MODES = { file: 0o444, directory: 0o555, symlink: 0o777 } as const;

export function generatedInode(node: ProcNode, mount: string, now: number): Inode {
  const { kind, uid = 0, mode = USUAL_MODES[kind] } = node;
  const target = node.kind === 'symlink' ? node.target : '';
  return { ...blankInode(1, { kind, mount, mode, uid, gid: uid, target }, now), size: 0, generated: node };
}
