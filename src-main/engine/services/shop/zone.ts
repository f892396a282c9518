import { type Bytes, joinLines, linesOf, wordsOf } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';

export const ZONE_FILE = '/data/dns/internal.zone';
export const CACHE_FILE = '/data/dns/cache';

const OCTET = '(25[0-5]|2[0-4]\\d|1?\\d?\\d)';
const IPV4 = new RegExp(`^(${OCTET}\\.){3}${OCTET}$`);
const SECONDS = /^\d{1,10}$/;

export interface ZoneRecord {
  address: Bytes;
  ttl: number;
}

export interface CachedAnswer extends ZoneRecord {
  /** In seconds since 1970. */
  fetchedAt: number;
}

export type Zone = ReadonlyMap<Bytes, ZoneRecord>;
export type Answers = ReadonlyMap<Bytes, CachedAnswer>;

export const isFresh = ({ fetchedAt, ttl }: CachedAnswer, now: number): boolean => now < (fetchedAt + ttl) * SECOND;

function flawIn(words: readonly Bytes[]): Bytes | undefined {
  const [, ttl = '', family, type, address = ''] = words;
  if (words.length !== 5 || family !== 'IN') return 'expected "NAME TTL IN A ADDRESS"';
  if (!SECONDS.test(ttl)) return `bad TTL "${ttl}"`;
  if (type !== 'A') return `unsupported record type "${type}"`;
  return IPV4.test(address) ? undefined : `bad dotted quad "${address}"`;
}

/** Gives the records, or what is wrong with the first bad line. One bad line spoils the whole zone. */
export function parseZone(text: Bytes): Zone | Bytes {
  const zone = new Map<Bytes, ZoneRecord>();
  for (const [index, line] of linesOf(text).entries()) {
    const words = wordsOf(line.split(';', 1)[0] ?? '');
    const [name, ttl, , , address = ''] = words;
    if (name === undefined) continue;
    const flaw = flawIn(words);
    if (flaw) return `${ZONE_FILE}:${index + 1}: ${flaw}`;
    zone.set(name.replace(/\.$/, ''), { address, ttl: Number(ttl) });
  }
  return zone.size > 0 ? zone : `${ZONE_FILE}: no records`;
}

/** A line that makes no sense is a miss. */
export function parseAnswers(text: Bytes): Answers {
  const answers = new Map<Bytes, CachedAnswer>();
  for (const [name = '', address = '', fetchedAt = '', ttl = ''] of linesOf(text).map(wordsOf)) {
    if (IPV4.test(address) && SECONDS.test(fetchedAt) && SECONDS.test(ttl))
      answers.set(name, { address, fetchedAt: Number(fetchedAt), ttl: Number(ttl) });
  }
  return answers;
}

export const answersText = (answers: Answers): Bytes =>
  joinLines([
    '# name address fetched_at ttl',
    ...[...answers].map(([name, { address, fetchedAt, ttl }]) => `${name} ${address} ${fetchedAt} ${ttl}`),
  ]);
