// `npm run bench [NAME...]`: prints a Markdown table of figures and targets. docs/performance.md has the method.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { basename, join } from 'node:path';
import type { Figure } from './figure.ts';

const NAMES = readdirSync(join(import.meta.dirname, 'measures'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));
const WIDTHS = [68, 16, 16, 6];

const shown = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

const printRow = (cells: readonly string[]): void =>
  console.log(`| ${WIDTHS.map((width, column) => (cells[column] ?? '').padEnd(width)).join(' | ')} |`);

function verdictOn({ value, target }: Figure): string[] {
  if (!target) return [];
  const [goal, isMet] =
    'atLeast' in target
      ? [`at least ${shown(target.atLeast)}`, value >= target.atLeast]
      : [`at most ${shown(target.atMost)}`, value <= target.atMost];
  return [goal, isMet ? 'met' : 'missed'];
}

/** Each measure has a process of its own, so that none inherits another's heap or compiled code. */
async function take(name: string): Promise<void> {
  const child = fork(join(import.meta.dirname, 'take.ts'), [name]);
  child.on('message', (figure: Figure) =>
    printRow([figure.what, `${shown(figure.value)} ${figure.unit}`, ...verdictOn(figure)]),
  );
  const [status] = await once(child, 'close');
  if (status === 0) return;
  printRow([`The measure "${name}" failed`]);
  process.exitCode = 1;
}

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !NAMES.includes(name));
if (unknown !== undefined) {
  console.error(`There is no measure "${unknown}". The measures are: ${NAMES.join(', ')}.`);
  process.exit(2);
}
const machine = `${cpus().length} cores (${cpus()[0]?.model}), Node ${process.versions.node}`;
console.log(`Measured on ${machine}, with a load of ${loadavg()[0]?.toFixed(1)} at the start.\n`);
printRow(['Measure', 'Figure', 'Target', 'Result']);
printRow(WIDTHS.map((width) => '-'.repeat(width)));
for (const name of asked.length > 0 ? asked : NAMES) await take(name);
console.log(`\nThe run took ${Math.round(process.uptime())} seconds.`);
