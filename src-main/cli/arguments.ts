import { availableParallelism } from 'node:os';
import { InvalidArgumentError, Option } from 'commander';
import { Split } from '#shared/evaluation.ts';
import { LARGEST_SEED } from '#shared/limits.ts';

const MOST_SEEDS = 10_000;
const USUAL_SEEDS = '1-5';
/** More would only use memory. */
const MOST_THREADS = 4 * availableParallelism();

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON value and nothing else');
}

export function seedOption(description: string): Option {
  return new Option('--seed <n>', description).argParser(parseSeed);
}

export function seedsOption(): Option {
  return new Option('--seeds <list>', 'such as 1-20 or 3,7')
    .argParser(parseSeeds)
    .default(parseSeeds(USUAL_SEEDS), USUAL_SEEDS);
}

export function splitOption(): Option {
  return new Option('--split <split>', 'only drills without, or with, the kinds of fault that are held out').choices(
    Split.options,
  );
}

export function threadsOption(): Option {
  return new Option('--threads <n>', 'by default, one for each core').argParser((text) =>
    Math.min(parseCount(text), MOST_THREADS),
  );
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
