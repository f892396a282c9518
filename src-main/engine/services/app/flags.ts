import { type Bytes, linesOf } from '../../text/bytes.ts';
import { parseOnce } from '../../world/files/disk.ts';
import { filesOf, type Placed } from '../service.ts';

export const FLAGS_FILE = '/etc/app.flags';

export interface Flag {
  /** As written: `on`, `off` or a percentage. */
  value: Bytes;
  about: Bytes;
}

export const FLAG_LINE = /^([ \t]*(\w+)[ \t]*=[ \t]*)([^\s#]*)[ \t]*(?:#[ \t]*([^\r]*))?/;

export function parseFlags(text: Bytes): Map<string, Flag> {
  const flags = new Map<string, Flag>();
  for (const line of linesOf(text)) {
    const [, , name, value = '', about = ''] = FLAG_LINE.exec(line) ?? [];
    if (name) flags.set(name, { value, about });
  }
  return flags;
}

/** The share of customers that a value stands for, if it is one. */
export function shareMeantBy(value: Bytes): number | undefined {
  if (value === 'on' || value === 'off') return Number(value === 'on');
  return /^(100|\d\d?)%$/.test(value) ? Number.parseInt(value, 10) / 100 : undefined;
}

/** The share of customers who have a feature. The app follows the file as it changes, and takes what it cannot read for off. */
export function flagShare(placed: Placed, name: string): number {
  const inode = filesOf(placed).peek(FLAGS_FILE);
  const flag = inode && parseOnce(inode, parseFlags).get(name);
  return shareMeantBy(flag?.value ?? '') ?? 0;
}
