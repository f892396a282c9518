import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { COMMANDS } from './commands/index.ts';
import type { Manual } from './kernel/command.ts';
import { BUILTINS } from './shell/builtins/index.ts';
import { keyboard } from './testing/keyboard.ts';
import { casesOf, SETUP, topics } from './testing/recorded.ts';
import { sandbox } from './testing/sandbox.ts';

// FUZZ_SEED=7 FUZZ_SCALE=20 searches further than the suite has time for.
const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);

const AWKWARD_WORDS = [
  ...['', ' ', '-', '--', '.', '/', '*', '(', '[', '\\', '%', '%s%n', 'é', '__proto__', 'constructor', 'a,b', 'x=y'],
  ...['0', '1', '2', '-1', '+3', '1.5', '1e999', '0x10', '1-3', '9G', '4294967296', '99999999999999999999'],
  ...['etc', 'etc/app.conf', 'logs/access.log', 'logs/empty.log', 'srv/previous', 'new', '/proc/1', '/dev/null'],
  ...['app', 'nginx', 'root', 'localhost', 'localhost:80', '127.0.0.1', 'INPUT', 'status', 'show', 'true'],
];
const SYNTAX = [
  ...'\'"`$\\(){}[]<>|&;!#*?~=%/:- \n',
  '$(',
  '${',
  '$((',
  '<<',
  '<(',
  '[[',
  ']]',
  '999999999999',
  ' do ',
];

const SOUND = 'timeout 1 test -s etc/app.conf -a -s logs/app.log -a -s logs/access.log';

/** A shell in a folder of files, made anew once a line has wrecked it. It throws if the engine reports a bug. */
function furnished() {
  let box: ReturnType<typeof sandbox> | undefined;
  const isSound = () => box?.machine.crashes.length === 0 && box.sh(`cd /tmp/case && ${SOUND}`).status === 0;
  return (script: string) => {
    if (!box || !isSound()) {
      box = sandbox();
      box.sh(`mkdir /tmp/case; cd /tmp/case\n${SETUP}`);
    }
    return box.sh(`cd /tmp/case\n${script}`);
  };
}

function commandLines(name: string, { options }: Manual) {
  const word = fc.constantFrom(...AWKWARD_WORDS).map((text) => `'${text}'`);
  const uses = Object.values(options).map(({ flags, value, optional }) =>
    fc.tuple(fc.constantFrom(...flags.split(' ')), word).map(([flag, argument]) => {
      if (!value) return flag;
      return `${flag}${flag.startsWith('--') ? '=' : optional ? '' : ' '}${argument}`;
    }),
  );
  const flags = uses.length > 0 ? fc.array(fc.oneof(...uses), { maxLength: 3 }) : fc.constant([]);
  return fc.tuple(flags, fc.array(word, { maxLength: 3 })).map((parts) => [name, ...parts.flat()].join(' '));
}

const edit = fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom('', ...SYNTAX));
const realLine = fc.constantFrom(...topics().flatMap((topic) => casesOf(topic).map(({ run }) => run)));
const damagedLine = fc.tuple(realLine, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([line, edits]) =>
  edits.reduce((text, [place, cut, inserted]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + inserted + text.slice(at + cut);
  }, line),
);
const noise = fc.oneof(
  fc.uint8Array({ maxLength: 40 }).map((bytes) => String.fromCharCode(...bytes)),
  fc.array(fc.constantFrom(...SYNTAX, 'a', 'echo ', '1'), { maxLength: 14 }).map((parts) => parts.join('')),
);

describe('no input breaks the engine', () => {
  it.each([...COMMANDS])('%s with flags and operands by chance', async (name, command) => {
    const sh = furnished();
    for (const line of await fc.sample(commandLines(name, command), { seed, numRuns: 12 * scale, unbiased: true })) {
      const run = () => sh(`timeout -s KILL 3 ${line} < etc/app.conf | head -c 4000`).stdout;
      expect.soft(() => expect(run()).not.toMatch(/\bNaN|\[object /), line).not.toThrow();
    }
  });

  it.each([...BUILTINS])('the builtin %s with flags and operands by chance', async (name, builtin) => {
    const sh = furnished();
    for (const line of await fc.sample(commandLines(name, builtin), { seed, numRuns: 12 * scale, unbiased: true })) {
      expect.soft(() => sh(`${line} < etc/app.conf`), line).not.toThrow();
    }
  });

  it('real lines with a few characters changed', async () => {
    const sh = furnished();
    for (const line of await fc.sample(damagedLine, { seed, numRuns: 400 * scale, unbiased: true })) {
      expect.soft(() => sh(`timeout -s KILL 5 bash -c '${line.replaceAll("'", "'\\''")}'`), line).not.toThrow();
    }
  });

  it('noise at the keyboard', async () => {
    const { type, signal } = keyboard();
    for (const line of await fc.sample(noise, { seed, numRuns: 600 * scale, unbiased: true })) {
      expect(() => [type(line), signal('INT')], JSON.stringify(line)).not.toThrow();
    }
    expect(type('echo "still $((1 + 1))"')).toBe('still 2\n');
  });
});
