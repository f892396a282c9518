import { descriptorNamed } from '../kernel/devices.ts';
import type { Proc } from '../kernel/proc.ts';
import type { Bytes } from '../text/bytes.ts';
import type { Inode } from '../world/files/disk.ts';
import { EXECUTE, READ, WRITE } from '../world/files/lookup.ts';

const LOOKUP_WORK = 10;

const FILE_TESTS = new Map<string, (inode: Inode, proc: Proc) => boolean>([
  ['-a', () => true],
  ['-e', () => true],
  ['-f', ({ kind }) => kind === 'file'],
  ['-d', ({ kind }) => kind === 'directory'],
  ['-c', ({ kind }) => kind === 'device'],
  ['-h', ({ kind }) => kind === 'symlink'],
  ['-L', ({ kind }) => kind === 'symlink'],
  // A simulated disk holds no block devices, named pipes or sockets.
  ['-b', () => false],
  ['-p', () => false],
  ['-S', () => false],
  ['-s', ({ size }) => size > 0],
  ['-r', (inode, { files }) => files.can(inode, READ)],
  ['-w', (inode, { files, host }) => files.can(inode, WRITE) && !host.disk.mounts.get(inode.mount)?.readOnly],
  ['-x', (inode, { files }) => files.can(inode, EXECUTE)],
  ['-u', ({ mode }) => (mode & 0o4000) !== 0],
  ['-g', ({ mode }) => (mode & 0o2000) !== 0],
  ['-k', ({ mode }) => (mode & 0o1000) !== 0],
  ['-O', ({ uid }, { process }) => uid === process.uid],
  ['-G', ({ gid }, { process }) => gid === process.gid],
]);

export const INTEGER_TESTS = new Map<string, (a: bigint, b: bigint) => boolean>([
  ['-eq', (a, b) => a === b],
  ['-ne', (a, b) => a !== b],
  ['-lt', (a, b) => a < b],
  ['-le', (a, b) => a <= b],
  ['-gt', (a, b) => a > b],
  ['-ge', (a, b) => a >= b],
]);

const ageOf = (inode: Inode | undefined): number => inode?.modifiedAt ?? Number.NEGATIVE_INFINITY;

export const PAIR_TESTS = new Map<string, (a: Bytes, b: Bytes, proc: Proc) => boolean>([
  ['=', (a, b) => a === b],
  ['==', (a, b) => a === b],
  ['!=', (a, b) => a !== b],
  ['<', (a, b) => a < b],
  ['>', (a, b) => a > b],
  ['-nt', (a, b, { files }) => ageOf(files.peek(a)) > ageOf(files.peek(b))],
  ['-ot', (a, b, { files }) => ageOf(files.peek(a)) < ageOf(files.peek(b))],
  ['-ef', (a, b, { files }) => (files.peek(a)?.number ?? Number.NaN) === files.peek(b)?.number],
]);

export const isUnaryTest = (operator: Bytes): boolean => FILE_TESTS.has(operator) || /^-[nzt]$/.test(operator);

/** The tests of one operand that `test` and `[[ ]]` share. */
export function passesUnaryTest(proc: Proc, operator: Bytes, operand: Bytes): boolean {
  if (operator === '-n' || operator === '-z') return (operand === '') === (operator === '-z');
  if (operator === '-t') return proc.stream(Number(operand)).terminal?.attended === true;
  proc.spend(LOOKUP_WORK);
  const stream = descriptorNamed(proc, operand);
  if (stream && !stream.terminal) return /^-[aerw]$/.test(operator) || operator === (stream.file ? '-f' : '-p');
  const inode = proc.files.peek(operand, operator !== '-h' && operator !== '-L');
  return inode !== undefined && FILE_TESTS.get(operator)?.(inode, proc) === true;
}
