import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { assign, assignTo } from '../assign.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin } from './builtin.ts';

interface Found {
  letter: Bytes;
  argument?: Bytes;
}

function moveTo(shell: Shell, index: number, offset = 1): void {
  assign(shell, 'OPTIND', String(index));
  shell.optionOffset = offset;
}

/** A colon in front of the letters asks for faults to be handed to the script, not printed. */
function fault(shell: Shell, letters: Bytes, letter: Bytes, kind: '?' | ':'): Found {
  if (letters.startsWith(':')) return { letter: kind, argument: letter };
  const problem = kind === '?' ? 'illegal option' : 'option requires an argument';
  shell.proc.printError(`${shell.scriptName}: ${problem} -- ${letter}\n`);
  return { letter: '?' };
}

function nextOption(shell: Shell, letters: Bytes, words: readonly Bytes[]): Found | undefined {
  const index = Number(shell.variables.text('OPTIND')) || 1;
  const word = words[index - 1] ?? '';
  if (word === '--') moveTo(shell, index + 1);
  if (word === '--' || !/^-./s.test(word)) return undefined;
  const offset = shell.optionOffset;
  const letter = word.charAt(offset);
  const rest = word.slice(offset + 1);
  if (rest === '') moveTo(shell, index + 1);
  else moveTo(shell, index, offset + 1);
  if (letter === ':' || !letters.includes(letter)) return fault(shell, letters, letter, '?');
  if (!letters.includes(`${letter}:`)) return { letter };
  const argument = rest || words[index];
  if (argument === undefined) return fault(shell, letters, letter, ':');
  moveTo(shell, index + (rest ? 1 : 2));
  return { letter, argument };
}

export const getopts = defineBuiltin({
  name: 'getopts',
  summary: 'read the next option of a script',
  usage: 'optstring name [arg ...]',
  options: {},
  parsing: 'raw',
  *run(shell, { operands: [letters, name, ...words] }): Run {
    if (letters === undefined || name === undefined) throw new UsageError('');
    const found = nextOption(shell, letters, words.length > 0 ? words : shell.positional);
    assignTo(shell, name, found?.letter ?? '?');
    if (found?.argument === undefined) shell.variables.unset('OPTARG');
    else assign(shell, 'OPTARG', found.argument);
    return Number(!found);
  },
});
