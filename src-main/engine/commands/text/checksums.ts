import { md5, sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { type Command, defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, lowerCase, toByteArray } from '../../text/bytes.ts';
import { eachInput } from '../operands.ts';
import { allLines } from './input.ts';

const HASHED_BYTES_PER_WORK = 8;
const FILE_WORK = 40;

const OPTIONS = {
  check: { flags: '-c --check', help: 'read checksums from the files and verify them' },
  binary: { flags: '-b --binary', help: 'mark each name with *' },
  text: { flags: '-t --text', help: 'do not mark names (the default)' },
  tag: { flags: '--tag', help: 'print in the BSD style' },
  ignoreMissing: { flags: '--ignore-missing', help: 'with -c, pass over files that do not exist' },
  quiet: { flags: '--quiet', help: 'with -c, do not print OK' },
  status: { flags: '--status', help: 'with -c, print nothing' },
  strict: { flags: '--strict', help: 'with -c, fail if a line is malformed' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

interface Algorithm {
  label: string;
  hash: { outputLen: number; create(): { update(bytes: Uint8Array): unknown; digest(): Uint8Array } };
}

function* digestOf(proc: Proc, input: Reader, { hash }: Algorithm): Run<string> {
  proc.spend(FILE_WORK);
  const state = hash.create();
  for (let chunk = yield* input.chunk(); chunk !== null; chunk = yield* input.chunk()) {
    proc.spend(chunk.length / HASHED_BYTES_PER_WORK);
    state.update(toByteArray(chunk));
  }
  return bytesToHex(state.digest());
}

/** A name with a backslash or a newline is escaped, and its line starts with a backslash to say so. */
function listing(digest: string, path: Bytes, { label }: Algorithm, { tag, binary }: Options): Bytes {
  const name = path.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  const line = tag ? `${label} (${name}) = ${digest}` : `${digest} ${binary ? '*' : ' '}${name}`;
  return `${name === path ? '' : '\\'}${line}\n`;
}

function parseListing(line: Bytes, { label, hash }: Algorithm): { digest: string; path: Bytes } | undefined {
  const hex = `(?<digest>[\\da-fA-F]{${hash.outputLen * 2}})`;
  const forms = [`${hex}[ \\t][ *]?(?<name>.+)`, `${label} ?\\((?<name>.+)\\) ?= ?${hex}`];
  const groups = forms.map((form) => new RegExp(`^[ \\t]*\\\\?${form}\\r?$`).exec(line)?.groups).find(Boolean);
  if (!groups?.digest || !groups.name) return undefined;
  const unescaped = groups.name.replace(/\\([\\n])/g, (_, byte: Bytes) => (byte === 'n' ? '\n' : byte));
  return { digest: lowerCase(groups.digest), path: line.startsWith('\\') ? unescaped : groups.name };
}

function* verify(proc: Proc, list: Reader, listName: Bytes, algorithm: Algorithm, options: Options): Run<boolean> {
  const lines = (yield* allLines(proc, list)).filter((line) => line !== '' && !line.startsWith('#'));
  proc.spend(lines.length * FILE_WORK);
  const entries = lines.flatMap((line) => parseListing(line, algorithm) ?? []);
  if (entries.length === 0) {
    proc.warn(`${listName}: no properly formatted checksum lines found`);
    return false;
  }
  const counts = { OK: 0, FAILED: 0, 'FAILED open or read': 0 };
  for (const { digest, path } of entries) {
    if (options.ignoreMissing && !proc.files.peek(path)) continue;
    let verdict = 'FAILED open or read' as keyof typeof counts;
    yield* eachInput(proc, [path], function* (input) {
      verdict = (yield* digestOf(proc, input, algorithm)) === digest ? 'OK' : 'FAILED';
    });
    counts[verdict]++;
    if (!options.status && !(options.quiet && verdict === 'OK')) proc.print(`${path}: ${verdict}\n`);
  }
  const malformed = lines.length - entries.length;
  const warn = (count: number, one: string, many: string, what: string): void => {
    if (count > 0 && !options.status) proc.warn(`WARNING: ${count} ${count === 1 ? one : many} ${what}`);
  };
  warn(malformed, 'line is', 'lines are', 'improperly formatted');
  warn(counts['FAILED open or read'], 'listed file', 'listed files', 'could not be read');
  warn(counts.FAILED, 'computed checksum', 'computed checksums', 'did NOT match');
  if (options.ignoreMissing && counts.OK === 0 && !options.status) proc.warn(`${listName}: no file was verified`);
  return counts.OK > 0 && counts.FAILED + counts['FAILED open or read'] === 0 && !(options.strict && malformed > 0);
}

function checksumCommand(label: string, hash: Algorithm['hash']): Command {
  const algorithm = { label, hash };
  return defineCommand({
    name: `${lowerCase(label)}sum`,
    summary: `print or verify ${label} checksums`,
    usage: '[OPTION]... [FILE]...',
    options: OPTIONS,
    notSimulated: '-w --warn -z --zero',
    *run(proc, { options, operands }): Run {
      const misplaced = (['ignoreMissing', 'status', 'quiet', 'strict'] as const).find((name) => options[name]);
      if (misplaced && !options.check) {
        throw new UsageError(`the ${OPTIONS[misplaced].flags} option is meaningful only when verifying checksums`);
      }
      let status = 0;
      const allRead = yield* eachInput(proc, operands, function* (input, path) {
        const listName = path === '-' ? "'standard input'" : path;
        if (!options.check) proc.print(listing(yield* digestOf(proc, input, algorithm), path, algorithm, options));
        else if (!(yield* verify(proc, input, listName, algorithm, options))) status = 1;
      });
      return allRead ? status : 1;
    },
  });
}

export const md5sum = checksumCommand('MD5', md5);
export const sha1sum = checksumCommand('SHA1', sha1);
export const sha224sum = checksumCommand('SHA224', sha224);
export const sha256sum = checksumCommand('SHA256', sha256);
export const sha384sum = checksumCommand('SHA384', sha384);
export const sha512sum = checksumCommand('SHA512', sha512);
