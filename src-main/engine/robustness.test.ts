import { describe, expect, it } from 'vitest';
import { quoteWord } from '#shared/shell-words.ts';
import { COMMANDS } from './commands/index.ts';
import { BUILTINS } from './shell/builtins/index.ts';
import { DRILL_IDS } from './testing/drills.ts';
import { AWKWARD_WORDS, commandLine, damaged, noise, REAL_LINES, samples } from './testing/fuzz.ts';
import { keyboard } from './testing/keyboard.ts';
import { PROGRAMS, RUNNERS } from './testing/programs.ts';
import { playAtRandom } from './testing/random-play.ts';
import { SETUP } from './testing/recorded.ts';
import { sandbox } from './testing/sandbox.ts';

const WORDS = [
  ...AWKWARD_WORDS,
  ...['etc', 'etc/app.conf', 'logs/access.log', 'logs/empty.log', 'srv/previous', 'new', '/proc/1', '/dev/null'],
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

const bounded = (line: string) => `timeout -s KILL 5 bash -c ${quoteWord(line)}`;

describe('no input breaks the engine', () => {
  it.each([...COMMANDS])('%s with flags and operands by chance', (name, command) => {
    const sh = furnished();
    for (const line of samples(name, 12, (dice) => commandLine(dice, name, command, WORDS))) {
      const run = () => sh(`timeout -s KILL 3 ${line} < etc/app.conf | head -c 4000`).stdout;
      expect.soft(() => expect(run()).not.toMatch(/\bNaN|\[object /), line).not.toThrow();
    }
  });

  it.each([...BUILTINS])('the builtin %s with flags and operands by chance', (name, builtin) => {
    const sh = furnished();
    for (const line of samples(name, 12, (dice) => commandLine(dice, name, builtin, WORDS))) {
      expect.soft(() => sh(`${line} < etc/app.conf`), line).not.toThrow();
    }
  });

  it('real lines with a few slips', () => {
    const sh = furnished();
    for (const line of samples('lines', 400, (dice) => damaged(dice, dice.pick(REAL_LINES)))) {
      expect.soft(() => sh(bounded(line)), line).not.toThrow();
    }
  });

  it.each(Object.keys(PROGRAMS))('%s with a few slips', (language) => {
    const sh = furnished();
    const lineOf = (program: string) => bounded(RUNNERS[language](quoteWord(program)));
    // Unless the sound ones run, the damaged ones test only the first error.
    for (const program of PROGRAMS[language]) expect.soft(sh(lineOf(program)).stderr, program).toBe('');
    for (const program of samples(language, 60, (dice) => damaged(dice, dice.pick(PROGRAMS[language])))) {
      expect.soft(() => sh(lineOf(program)), program).not.toThrow();
    }
  });

  it('noise at the keyboard', () => {
    const { type, signal } = keyboard();
    for (const line of samples('noise', 600, noise)) {
      expect(() => [type(line), signal('INT')], JSON.stringify(line)).not.toThrow();
    }
    expect(type('echo "still $((1 + 1))"')).toBe('still 2\n');
  });

  it.each(['process_recovery', 'split_brain', DRILL_IDS.at(-1)])(
    'random play of %s, which repeats exactly',
    (drill) => {
      const run = playAtRandom({ drill, seed: 1, steps: 60 });
      expect(run).toMatchObject({ steps: 60, fault: null });
      expect(playAtRandom({ drill, seed: 1, steps: 60 }).digest).toBe(run.digest);
    },
  );
});
