// `npm run bench [NAME...]`: prints each figure beside its target. docs/performance.md has the method.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Figure, Measure } from './figure.ts';

const NAMES = readdirSync(join(import.meta.dirname, 'measures'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));

const shown = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function verdictOn({ value, target }: Figure): string {
  if (!target) return '';
  const [goal, isMet] =
    'atLeast' in target
      ? [`at least ${shown(target.atLeast)}`, value >= target.atLeast]
      : [`at most ${shown(target.atMost)}`, value <= target.atMost];
  return `${goal.padEnd(16)} ${isMet ? 'met' : 'MISSED'}`;
}

const rowOf = (figure: Figure): string =>
  `  ${figure.what.padEnd(60)} ${shown(figure.value).padStart(7)} ${figure.unit.padEnd(9)} ${verdictOn(figure)}`;

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !NAMES.includes(name));
if (unknown !== undefined) {
  console.error(`There is no measure "${unknown}". The measures are: ${NAMES.join(', ')}.`);
  process.exit(2);
}
for (const name of asked.length > 0 ? asked : NAMES) {
  console.log(name);
  const { measure }: { measure: Measure } = await import(`./measures/${name}.ts`);
  for (const figure of await measure()) console.log(rowOf(figure).trimEnd());
}
