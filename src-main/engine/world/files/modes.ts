import type { Bytes } from '../../text/bytes.ts';
import type { Inode } from './disk.ts';

export const SET_USER = 0o4000;
export const SET_GROUP = 0o2000;
export const STICKY = 0o1000;
const SET_IDS = SET_USER | SET_GROUP;
const ALL_BITS = 0o7777;

const TYPE_LETTERS = { file: '-', directory: 'd', symlink: 'l', device: 'c' } as const;
const CLASSES = [
  { shift: 6, special: SET_USER, marks: 'Ss' },
  { shift: 3, special: SET_GROUP, marks: 'Ss' },
  { shift: 0, special: STICKY, marks: 'Tt' },
] as const;

/** Such as `rwxr-sr-x`. */
export function permissionString(mode: number): string {
  return CLASSES.map(({ shift, special, marks }) => {
    const bits = mode >> shift;
    const execute = (mode & special ? marks : '-x').charAt(bits & 1);
    return `${bits & 4 ? 'r' : '-'}${bits & 2 ? 'w' : '-'}${execute}`;
  }).join('');
}

/** Such as `drwxr-xr-x`. */
export const modeString = ({ kind, mode }: Pick<Inode, 'kind' | 'mode'>): string =>
  TYPE_LETTERS[kind] + permissionString(mode);

/** Such as `0755`. */
export const octalMode = (mode: number): string => mode.toString(8).padStart(4, '0');

/** Gives a file's new mode from its old one. The umask guards the bits of a clause that names nobody, such as `+w`. */
export type ModeChange = (mode: number, isDirectory: boolean, umask: number) => number;

const WHO: Readonly<Record<string, number>> = { u: 0o4700, g: 0o2070, o: 0o1007, a: ALL_BITS };
const PERMISSIONS: Readonly<Record<string, number>> = { r: 0o444, w: 0o222, x: 0o111, s: SET_IDS, t: STICKY };
const COPIED_SHIFTS: Readonly<Record<string, number>> = { u: 6, g: 3, o: 0 };

const union = (letters: string, bitsOf: Readonly<Record<string, number>>): number =>
  [...letters].reduce((bits, letter) => bits | (bitsOf[letter] ?? 0), 0);

function bitsNamed(letters: string, mode: number, isDirectory: boolean): number {
  if (/^\d/.test(letters)) return Number.parseInt(letters, 8);
  const shift = COPIED_SHIFTS[letters];
  if (shift !== undefined) return ((mode >> shift) & 7) * 0o111;
  const searchable = letters.includes('X') && (isDirectory || mode & 0o111);
  return union(letters, PERMISSIONS) | (searchable ? 0o111 : 0);
}

function action(who: string, operator: string, letters: string): ModeChange {
  const isOctal = /^\d/.test(letters);
  const affected = union(who, WHO) || ALL_BITS;
  return (mode, isDirectory, umask) => {
    const bits = bitsNamed(letters, mode, isDirectory) & affected & (who || isOctal ? ALL_BITS : ~umask);
    if (operator === '+') return mode | bits;
    if (operator === '-') return mode & ~bits;
    const kept = isDirectory && !isOctal ? SET_IDS : 0;
    return (mode & (~affected | kept)) | bits;
  };
}

/** Reads a mode as `chmod` does: `644`, `u+x,go-w`, `a=rX`, `g=u`. */
export function parseMode(text: Bytes): ModeChange | undefined {
  if (/^0*[0-7]{1,4}$/.test(text)) {
    const bits = Number.parseInt(text, 8);
    // A directory keeps its set-id bits unless five digits are given.
    return (mode, isDirectory) => bits | (isDirectory && text.length < 5 ? mode & SET_IDS : 0);
  }
  const actions: ModeChange[] = [];
  for (const clause of text.split(',')) {
    const [who = '', ...rest] = clause.split(/(?=[-+=])|^/);
    const [named, parts] = /^[-+=]/.test(who) ? ['', [who, ...rest]] : [who, rest];
    const valid = named ? /^.([rwxXst]*|[ugo])$/ : /^.([rwxXst]*|[ugo]|[0-7]{1,4})$/;
    if (!/^[ugoa]*$/.test(named) || parts.length === 0 || !parts.every((part) => valid.test(part))) return undefined;
    for (const part of parts) actions.push(action(named, part.charAt(0), part.slice(1)));
  }
  return (mode, isDirectory, umask) => actions.reduce((bits, apply) => apply(bits, isDirectory, umask), mode);
}
