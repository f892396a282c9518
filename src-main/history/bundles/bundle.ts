// A bundle is gzipped JSON Lines: a header, a line for each episode, and the SHA-256 of all that came before.

import { createHash, type Hash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { UserError } from '#engine/errors.ts';
import { parsedJson } from '#shared/json.ts';
import { BUNDLE_BYTES } from '#shared/limits.ts';
import { codeOf } from '../database.ts';
import type { StoredEpisode } from '../stored-episode.ts';
import { PackedEpisode, pack } from './packed-episode.ts';

const FORMAT = 'brownout-bundle';
/** Raised whenever an older Brownout would lose something of a bundle. */
const VERSION = 1;
const NEWLINE = 0x0a;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const LIMIT = `the limit of ${BUNDLE_BYTES / 2 ** 20} MiB`;
const TRUNCATED = 'It is truncated: its end is missing. Ask for it again.';
const NOT_A_BUNDLE = 'It is not a Brownout bundle.';

const Seal = z.object({ sha256: z.string() });
const Signature = z.object({ format: z.literal(FORMAT), version: z.int().min(1) });
const Header = Signature.extend({ savedAt: z.iso.datetime() });

export interface Bundle {
  /** Real time, by the clock of whoever saved it. */
  savedAt: string;
  episodes: PackedEpisode[];
}

const lineOf = (value: object): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);
const sealOf = (hash: Hash): Buffer => lineOf({ sha256: hash.digest('hex') });

/** Each line is a gzip member of its own, so only one episode is held at a time. Refuses what could not be imported. */
export function* writeBundle(
  episodes: Iterable<StoredEpisode>,
  savedAt: string = new Date().toISOString(),
): Generator<Buffer> {
  const header = lineOf({ format: FORMAT, version: VERSION, savedAt });
  const hash = createHash('sha256').update(header);
  let size = header.length + sealOf(hash.copy()).length;
  let count = 0;
  yield gzipSync(header);
  for (const episode of episodes) {
    const line = lineOf(pack(episode));
    size += line.length;
    if (size > BUNDLE_BYTES)
      throw new UserError(`Only the first ${count} episodes fit ${LIMIT} for a bundle. Export fewer at a time.`);
    hash.update(line);
    count++;
    yield gzipSync(line);
  }
  yield gzipSync(sealOf(hash));
}

/** Throws `UserError` with the cause, in a sentence that does not name the file. */
export function readBundle(file: Buffer): Bundle {
  const bytes = unpack(file);
  const headerEnd = bytes.indexOf(NEWLINE) + 1;
  const header = parsedJson(bytes.toString('utf8', 0, headerEnd));
  const version = Signature.safeParse(header).data?.version;
  if (version === undefined) throw new UserError(NOT_A_BUNDLE);
  if (version > VERSION) {
    throw new UserError(
      `It was saved by a newer Brownout (bundle version ${version}; this one reads up to ${VERSION}). Upgrade Brownout.`,
    );
  }
  const body = bytes.subarray(0, bytes.lastIndexOf(NEWLINE, -2) + 1);
  const seal = bytes.subarray(body.length);
  if (!Seal.safeParse(parsedJson(seal.toString())).success) throw new UserError(TRUNCATED);
  if (!sealOf(createHash('sha256').update(body)).equals(seal))
    throw new UserError('It was altered after it was saved: its checksum does not match.');
  const { savedAt } = checked(Header, header, 'its header');
  const episodes: PackedEpisode[] = [];
  for (let start = headerEnd; start < body.length; ) {
    const end = body.indexOf(NEWLINE, start) + 1;
    episodes.push(
      checked(PackedEpisode, parsedJson(body.toString('utf8', start, end)), `episode ${episodes.length + 1}`),
    );
    start = end;
  }
  return { savedAt, episodes };
}

function unpack(file: Buffer): Buffer {
  if (file.length === 0) throw new UserError('It is empty.');
  if (file.length > BUNDLE_BYTES) throw new UserError(`It is larger than ${LIMIT}.`);
  if (!file.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC)) throw new UserError(NOT_A_BUNDLE);
  try {
    return gunzipSync(file, { maxOutputLength: BUNDLE_BYTES, chunkSize: 2 ** 20 });
  } catch (cause) {
    const code = codeOf(cause);
    if (code === 'ERR_BUFFER_TOO_LARGE') throw new UserError(`Unpacked, it is larger than ${LIMIT}.`);
    if (code === 'Z_BUF_ERROR') throw new UserError(TRUNCATED);
    throw new UserError('It is damaged or was altered: it cannot be unpacked. Ask for it again.', { cause });
  }
}

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path = [], message = '' } = {}] = result.error.issues;
  const problem = `${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`.slice(0, 200);
  throw new UserError(`It was altered or is damaged: ${what} cannot be read (${problem}).`);
}
