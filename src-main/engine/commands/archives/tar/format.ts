import { NotSimulated } from '../../../errors.ts';
import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { type Segment, sizeOf, sliceContent, textOf, totalSize } from '../../../world/files/content.ts';
import type { Attributes } from '../../files/transfer.ts';

// The format is written here because a member's content must stay in blocks, which no library can do.

export const FATAL = 2;
const BLOCK = 512;
const RECORD = 20 * BLOCK;
const NAME_BYTES = 100;
const CHECKSUM_AT = 148;
const KINDS: ReadonlyMap<string, Member['kind']> = new Map([
  ['0', 'file'],
  ['1', 'file'],
  ['2', 'symlink'],
  ['5', 'directory'],
]);

/** A file with a `target` is a hard link to an earlier member. */
export interface Member extends Attributes {
  name: Bytes;
  target: Bytes;
  user: Bytes;
  group: Bytes;
  content: readonly Segment[];
}

const padding = (size: number, unit: number): Bytes => '\0'.repeat((unit - (size % unit)) % unit);
const text = (value: Bytes, width: number): Bytes => value.slice(0, width).padEnd(width, '\0');
/** A number too large for the usual field takes the place of its terminator. */
const octal = (value: number, width: number): Bytes =>
  text(
    Math.max(0, value)
      .toString(8)
      .padStart(width - 1, '0'),
    width,
  );

function checksum(header: Bytes): number {
  const blanked = header.slice(0, CHECKSUM_AT) + ' '.repeat(8) + header.slice(CHECKSUM_AT + 8);
  return [...blanked].reduce((sum, byte) => sum + byte.charCodeAt(0), 0);
}

function entry(member: Member, type: string): Segment[] {
  const { name, mode, uid, gid, modifiedAt, target, user, group, content } = member;
  const size = totalSize(content);
  const ids = octal(mode, 8) + octal(uid, 8) + octal(gid, 8);
  const before = text(name, NAME_BYTES) + ids + octal(size, 12) + octal(Math.floor(modifiedAt / SECOND), 12);
  const after = `${type}${text(target, NAME_BYTES)}ustar  \0${text(user, 32)}${text(group, 32)}`;
  const sum = `${octal(checksum(before + ' '.repeat(8) + after), 7)} `;
  return [text(before + sum + after, BLOCK), ...content, padding(size, BLOCK)];
}

export function encodeArchive(members: readonly Member[]): Segment[] {
  const content = members.flatMap((member) => {
    const long = (value: Bytes, type: string): Segment[] =>
      value.length > NAME_BYTES ? entry({ ...member, name: '././@LongLink', content: [`${value}\0`] }, type) : [];
    const type = { directory: '5', symlink: '2', device: '3', file: member.target ? '1' : '0' }[member.kind];
    return [...long(member.target, 'K'), ...long(member.name, 'L'), ...entry(member, type)];
  });
  return [...content, '\0'.repeat(2 * BLOCK) + padding(totalSize(content) + 2 * BLOCK, RECORD)];
}

/** Takes bytes off the front of `pending`, which is in reverse order. */
function take(pending: Segment[], size: number): Segment[] {
  const taken: Segment[] = [];
  for (let left = size; left > 0; ) {
    const segment = pending.pop();
    if (segment === undefined) throw new CommandError('Unexpected EOF in archive', FATAL);
    taken.push(...sliceContent([segment], 0, left));
    pending.push(...sliceContent([segment], left).reverse());
    left -= sizeOf(segment);
  }
  return taken;
}

export function* decodeArchive(
  archive: readonly Segment[],
  spend: (work: number) => void,
): Generator<Member, void, void> {
  const notTar = new CommandError('This does not look like a tar archive', FATAL);
  if (totalSize(archive) < BLOCK) throw notTar;
  const pending = archive.toReversed();
  const long = new Map<string, Bytes>();
  while (pending.length > 0) {
    spend(300);
    const header = textOf(take(pending, BLOCK));
    if (header.startsWith('\0')) return;
    const field = (at: number, width: number): Bytes => header.slice(at, at + width).split('\0')[0] ?? '';
    const number = (at: number, width: number): number => Math.abs(Number.parseInt(field(at, width), 8) || 0);
    if (number(CHECKSUM_AT, 8) !== checksum(header)) throw notTar;
    const type = field(156, 1) || '0';
    const content = take(pending, number(124, 12));
    take(pending, padding(totalSize(content), BLOCK).length);
    if (type === 'K' || type === 'L') {
      long.set(type, textOf(sliceContent(content, 0, RECORD)).slice(0, -1));
      continue;
    }
    const kind = KINDS.get(type);
    if (!kind) throw new NotSimulated(`a member of type '${type}'`);
    const names = { name: long.get('L') ?? field(0, NAME_BYTES), target: long.get('K') ?? field(157, NAME_BYTES) };
    const owners = { uid: number(108, 8), gid: number(116, 8), user: field(265, 32), group: field(297, 32) };
    long.clear();
    yield { kind, ...names, ...owners, mode: number(100, 8), modifiedAt: number(136, 12) * SECOND, content };
  }
}
