export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

const SUFFIXES = 'KMGTPE';

/** A size as `ls -h`, `du -h` and `df -h` print it: rounded up, with one decimal below 10. */
export function humanSize(bytes: number, base = KIB): string {
  if (bytes < base) return String(bytes);
  let value = bytes / base;
  let power = 0;
  while (Math.ceil(value) >= base && power < SUFFIXES.length - 1) {
    value /= base;
    power++;
  }
  const tenths = Math.ceil(value * 10);
  return `${tenths < 100 ? (tenths / 10).toFixed(1) : Math.ceil(value)}${SUFFIXES[power]}`;
}

/** The real tools count in 64 bits. */
const LARGEST_SIZE = 2 ** 64;

/** Reads a coreutils size such as `512`, `10K`, `1.5G`, `2MiB` or `1MB` (a thousand thousands). */
export function parseSize(text: string): number | undefined {
  const [, digits, suffix, unit] = /^(\d+(?:\.\d+)?)(?:([KMGTPE])(iB|B)?)?$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  let bytes = Number(digits);
  const powers = suffix ? SUFFIXES.indexOf(suffix.toUpperCase()) + 1 : 0;
  for (let power = 0; power < powers; power++) bytes *= unit?.length === 1 ? 1000 : KIB;
  return bytes < LARGEST_SIZE ? Math.floor(bytes) : undefined;
}

/** A count for prose, such as `4,200`. */
export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');
