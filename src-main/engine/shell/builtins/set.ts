import { NotSimulated } from '../../errors.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines, wordsOf } from '../../text/bytes.ts';
import { ShellArray } from '../arrays.ts';
import { arrayText } from '../declarations.ts';
import { SET_OPTION_NAMES, SET_OPTIONS, SHOPT_OPTIONS, type ShellOption } from '../options.ts';
import { quotedIfNeeded } from '../quoting.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin } from './builtin.ts';

const MISSING_LETTERS = 'bkprt';
const MISSING_OPTIONS = wordsOf(`ignoreeof interactive-comments keyword nolog notify onecmd posix privileged vi autocd
  cdable_vars cdspell checkhash checkjobs cmdhist direxpand dirspell execfail extdebug extquote globasciiranges
  globskipdots histreedit histverify hostcomplete huponexit interactive_comments lithist patsub_replacement progcomp
  promptvars shift_verbose sourcepath xpg_echo`);

function optionNamed(names: readonly ShellOption[], name: Bytes, status: number): ShellOption {
  const option = names.find((known) => known === name);
  if (option) return option;
  if (MISSING_OPTIONS.includes(name)) throw new NotSimulated(`the option ${name}`);
  throw new CommandError(`${name}: invalid ${names === SHOPT_OPTIONS ? 'shell ' : ''}option name`, status);
}

function listOptions(shell: Shell, names: readonly ShellOption[], asCommands: boolean): void {
  const lines = names.map((name) => {
    const on = shell.options.has(name);
    if (!asCommands) return `${name.padEnd(15)}\t${on ? 'on' : 'off'}`;
    return name in SET_OPTIONS ? `set ${on ? '-' : '+'}o ${name}` : `shopt ${on ? '-s' : '-u'} ${name}`;
  });
  shell.proc.print(joinLines(lines));
}

function optionForLetter(letter: Bytes): ShellOption {
  const option = SET_OPTION_NAMES.find((name) => SET_OPTIONS[name] === letter);
  if (option) return option;
  if (MISSING_LETTERS.includes(letter)) throw new NotSimulated(`the option -${letter}`);
  throw new UsageError(`-${letter}: invalid option`, `-${letter}`);
}

/** Applies words such as `-eu` and `+o pipefail`. Gives the operands, unless there are none and no `--` either. */
export function applyOptions(
  shell: Shell,
  words: readonly Bytes[],
  takes?: (letter: Bytes) => boolean,
): Bytes[] | undefined {
  let at = 0;
  for (let word = words[at]; word !== undefined && /^[-+]/.test(word); word = words[at]) {
    at++;
    if (word === '--' || word === '-') return words.slice(at);
    const on = word.startsWith('-');
    for (const letter of word.slice(1)) {
      if (takes?.(letter)) continue;
      const names = letter === 'o' ? SET_OPTION_NAMES : SHOPT_OPTIONS;
      if (letter !== 'o' && letter !== 'O') shell.setOption(optionForLetter(letter), on);
      else if (at < words.length) shell.setOption(optionNamed(names, words[at++] ?? '', 2), on);
      else listOptions(shell, names, !on);
    }
  }
  return at < words.length ? words.slice(at) : undefined;
}

export function listVariables({ variables, proc, spend }: Shell): void {
  spend(variables.count * 10);
  for (const name of variables.names()) {
    const value = variables.value(name);
    if (value instanceof ShellArray) proc.print(`${name}=${arrayText(value)}\n`);
    else if (value !== undefined) proc.print(`${name}=${value === '' ? '' : quotedIfNeeded(value)}\n`);
  }
}

export const set = defineBuiltin({
  name: 'set',
  summary: 'set shell options and positional parameters, or list variables',
  usage: '[-aefhmnuvxBCEHPT] [-o option-name] [--] [arg ...]',
  options: {
    errexit: { flags: '-e', help: 'exit when a command fails' },
    nounset: { flags: '-u', help: 'treat an unset variable as an error' },
    xtrace: { flags: '-x', help: 'print each command before it runs' },
    named: { flags: '-o', value: 'NAME', help: 'set an option by name, such as pipefail' },
  },
  notes: `A + in place of the - turns an option off. The names are: ${SET_OPTION_NAMES.join(' ')}.`,
  parsing: 'raw',
  *run(shell, { operands }): Run {
    if (operands.length === 0) listVariables(shell);
    shell.positional = applyOptions(shell, operands) ?? shell.positional;
    return 0;
  },
});

export const shopt = defineBuiltin({
  name: 'shopt',
  summary: 'set and show further shell options',
  usage: '[-pqsu] [-o] [optname ...]',
  options: {
    on: { flags: '-s', help: 'turn each option on' },
    off: { flags: '-u', help: 'turn each option off' },
    quiet: { flags: '-q', help: 'answer with the exit status alone' },
    asCommands: { flags: '-p', help: 'list the options as commands' },
    ofSet: { flags: '-o', help: 'use the options of set -o' },
  },
  notes: `The options are: ${SHOPT_OPTIONS.join(' ')}.`,
  *run(shell, { options, operands }): Run {
    const known: readonly ShellOption[] = options.ofSet ? SET_OPTION_NAMES : SHOPT_OPTIONS;
    const named = operands.map((name) => optionNamed(known, name, 1));
    const changes = options.on || options.off;
    if (changes && named.length > 0) {
      for (const option of named) shell.setOption(option, options.on);
      return 0;
    }
    const shown = named.length > 0 ? named : known.filter((name) => !changes || shell.options.has(name) === options.on);
    if (!options.quiet) listOptions(shell, shown, options.asCommands);
    return Number(!named.every((name) => shell.options.has(name)));
  },
});
