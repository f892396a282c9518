import type { Manual } from '../kernel/command.ts';
import { type Bytes, wordsOf } from '../text/bytes.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { BUILTINS } from './builtins/index.ts';
import type { Shell } from './shell.ts';

export const KEYWORDS = wordsOf(
  'if then else elif fi case esac for select while until do done in function time { } ! [[ ]]',
);

export function builtinNames({ proc }: Shell): Bytes[] {
  const shared = [...proc.machine.commands].filter(([, command]) => command.builtin).map(([name]) => name);
  return [...new Set([...BUILTINS.keys(), ...shared])].sort();
}

export const manualFor = ({ proc }: Shell, name: Bytes): Manual | undefined =>
  BUILTINS.get(name) ?? proc.machine.commands.get(name);

export function programNames({ variables, quietFiles }: Shell): Bytes[] {
  const names = [...new Set(variables.text('PATH')?.split(':'))].flatMap((directory) => {
    const listed = attempt(() => quietFiles.list(directory || '.'));
    return listed instanceof SystemError ? [] : listed;
  });
  return [...new Set(names)].sort();
}

/** Everything that can start a command. */
export function commandNames(shell: Shell): Bytes[] {
  const { aliases, functions } = shell;
  return [
    ...new Set([...aliases.keys(), ...KEYWORDS, ...functions.keys(), ...builtinNames(shell), ...programNames(shell)]),
  ];
}
