import { filler, type Segment } from './content.ts';
import type { Inode } from './disk.ts';

const MAGIC = '\x7fELF\x02\x01\x01\0';

/** What an executable file runs: a command or a service, and for our own software which build of it. */
export interface Program {
  name: string;
  build: string;
}

/** An executable names its program in its first bytes, so a copy runs and a truncated or deleted one does not. */
export function executable({ name, build }: Program, size: number): Segment[] {
  const header = `${MAGIC}${name}\0${build}\0`;
  return [header, ...filler('H\x89\xe5\x0f\x1f\0\0\xc3', size - header.length)];
}

export function programIn(inode: Inode): Program | undefined {
  const header = inode.content[0];
  if (typeof header !== 'string' || !header.startsWith(MAGIC)) return undefined;
  const [name = '', build = ''] = header.slice(MAGIC.length, 200).split('\0');
  return { name, build };
}
