import { signalTable } from '../../commands/shell/kill.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, upperCase } from '../../text/bytes.ts';
import { parseSignal, SIGNALS } from '../../world/signals.ts';
import { ShellError } from '../flow.ts';
import { singleQuoted } from '../quoting.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin, eachOperand } from './builtin.ts';

const CONDITIONS = ['EXIT', ...SIGNALS, 'DEBUG', 'ERR', 'RETURN'];

function conditionNamed(word: Bytes): string {
  const condition = word === '0' ? 'EXIT' : (parseSignal(word) ?? upperCase(word));
  if (!CONDITIONS.includes(condition)) throw new ShellError(`${word}: invalid signal specification`);
  return condition;
}

function setTrap(shell: Shell, condition: string, action: Bytes): void {
  const { proc } = shell;
  const traps = new Map(shell.traps);
  if (action === '-') traps.delete(condition);
  else traps.set(condition, action);
  shell.traps = traps;
  const signal = parseSignal(condition);
  proc.ignoredSignals = proc.ignoredSignals
    .filter((ignored) => ignored !== signal)
    .concat(signal && action === '' ? signal : []);
}

function showTrap(shell: Shell, condition: string): void {
  const action = shell.traps.get(condition);
  if (action === undefined) return;
  shell.proc.print(`trap -- ${singleQuoted(action)} ${parseSignal(condition) ? 'SIG' : ''}${condition}\n`);
}

export const trap = defineBuiltin({
  name: 'trap',
  summary: 'run a command on a signal, on an error or at exit',
  usage: '[-lp] [[arg] signal_spec ...]',
  options: {
    list: { flags: '-l', help: 'list the signals' },
    show: { flags: '-p', help: 'show the traps that are set' },
  },
  *run(shell, { options, operands }): Run {
    const [action, ...conditions] = operands;
    if (options.list) {
      shell.proc.print(signalTable());
      return 0;
    }
    if (options.show || action === undefined) {
      return eachOperand(shell, 'trap', action === undefined ? CONDITIONS : operands, (word) =>
        showTrap(shell, conditionNamed(word)),
      );
    }
    const resets = conditions.length === 0 || /^\d+$/.test(action);
    return eachOperand(shell, 'trap', resets ? operands : conditions, (word) =>
      setTrap(shell, conditionNamed(word), resets ? '-' : action),
    );
  },
});
