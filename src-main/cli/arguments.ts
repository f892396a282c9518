import { InvalidArgumentError, Option } from 'commander';
import { LARGEST_SEED } from '#shared/limits.ts';

const MOST_SEEDS = 10_000;

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON value and nothing else');
}

export function seedOption(description: string): Option {
  return new Option('--seed <n>', description).argParser(parseSeed);
}

function parseSeed(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > LARGEST_SEED) {
    throw new InvalidArgumentError(`A seed is a whole number from 0 to ${LARGEST_SEED}.`);
  }
  return Number(text);
}

/** Reads a list such as `1-5,9`. */
export function parseSeeds(text: string): number[] {
  const seeds: number[] = [];
  for (const range of text.split(',')) {
    const [first = 0, last = first, ...more] = range.split('-').map(parseSeed);
    if (more.length > 0 || last < first) throw new InvalidArgumentError('Write seeds like 1-5 or 3,7,10-12.');
    if (seeds.length + last - first >= MOST_SEEDS) throw new InvalidArgumentError(`The limit is ${MOST_SEEDS} seeds.`);
    for (let seed = first; seed <= last; seed++) seeds.push(seed);
  }
  return [...new Set(seeds)];
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(text);
}
