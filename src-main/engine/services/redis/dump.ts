import { z } from 'zod';
import { LimitError } from '../../errors.ts';
import { REDIS_STORED_BYTES } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import { filler, type Segment, sliceContent, textOf } from '../../world/files/content.ts';
import { NOISE } from '../../world/files/gzip.ts';
import { countOf, dropOldest } from './families.ts';
import { type Data, dataBytes, emptyData, Keyspace, keyspacesOf, VALUE_TYPES } from './keyspace.ts';

const SIGNATURE = 'REDIS0010';
const COMPRESSION = 0.3;
/** JSON may spend six characters on a byte. */
const LONGEST_HEAD = 8 * REDIS_STORED_BYTES;

const whole = z.number().int().nonnegative();
const bytes = z.string().regex(/^[^\u0100-\uffff]*$/);

/** A dump is the signature and this on one line, then padding up to the size that the data would take. */
const Head = z.object({
  savedAt: z.number().optional(),
  families: z
    .array(
      z.object({
        prefix: bytes.max(200),
        population: whole.min(1).max(1e9),
        valueBytes: whole.max(MIB),
        ttlSeconds: whole,
        count: whole,
        first: whole.max(1e12).default(0),
        holes: z.array(whole).default([]),
      }),
    )
    .max(32),
  keys: z.array(z.tuple([whole, bytes, z.enum(VALUE_TYPES), z.array(bytes), z.number().nullable()])).default([]),
});

export function dumpOf(data: Data, now: number): Segment[] {
  const families = [...data.stocks.values()].map((stock) => {
    const { end: _, holes, ...family } = stock;
    return { ...family, count: countOf(stock), holes: [...holes] };
  });
  const keys = keyspacesOf(data, now).flatMap(([number, { real }]) =>
    [...real].map(([key, { type, items, expiresAt }]) => [number, key, type, items, expiresAt]),
  );
  const head = `${SIGNATURE}${JSON.stringify({ savedAt: now, families, keys })}\n`;
  return [head, ...filler(NOISE, Math.max(0, Math.round(dataBytes(data) * COMPRESSION) - head.length))];
}

function headOf(content: readonly Segment[]): Bytes {
  for (let size = 4096; ; size *= 8) {
    const text = textOf(sliceContent(content, 0, Math.min(size, LONGEST_HEAD)));
    if (text.includes('\n') || text.length < size) return text.slice(0, text.indexOf('\n'));
  }
}

function restore({ savedAt, families, keys }: z.infer<typeof Head>, now: number): Data {
  const data = emptyData();
  const idleSeconds = Math.max(0, now - (savedAt ?? now)) / SECOND;
  for (const { count, holes, ...family } of families) {
    const end = family.first + Math.min(family.population, count + holes.length);
    const stock = { ...family, end, holes: new Set(holes.filter((hole) => hole >= family.first && hole < end)) };
    if (stock.ttlSeconds > 0) dropOldest(stock, Math.floor((count * idleSeconds) / stock.ttlSeconds));
    data.stocks.set(stock.prefix, stock);
  }
  for (const [number, key, type, items, expiresAt] of keys) {
    new Keyspace(data, number, now).set(key, { type, items, expiresAt });
  }
  return data;
}

/** The data in a dump, less what has expired since, or what Redis says of a damaged one. */
export function readDump(content: readonly Segment[], now: number): Data | string {
  const head = headOf(content);
  if (!head.startsWith(SIGNATURE) && head !== '') return 'Wrong signature trying to load DB from file';
  try {
    const parsed = Head.safeParse(JSON.parse(head.slice(SIGNATURE.length)));
    if (parsed.success) return restore(parsed.data, now);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof LimitError)) throw error;
  }
  return 'Short read or OOM loading DB. Unrecoverable error, aborting now.';
}
