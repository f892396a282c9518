import { defineCommand } from '../../kernel/command.ts';
import { runProgram } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { allUnits, unitFileNames } from './systemctl/lookup.ts';

const ACTIONS = new Map([
  ...['start', 'stop', 'restart', 'try-restart', 'reload', 'status'].map((verb) => [verb, verb] as const),
  ['force-reload', 'try-reload-or-restart'],
]);

export const service = defineCommand({
  name: 'service',
  summary: 'start, stop or look at a service through systemctl',
  usage: 'NAME ACTION | --status-all',
  notes: `Actions: ${[...ACTIONS.keys()].join(', ')}.`,
  admin: true,
  options: { all: { flags: '--status-all', help: 'list every service, with + if it runs' } },
  notSimulated: '--full-restart -h -V',
  describeMisuse: () => 'Usage: service < option > | --status-all | [ service_name [ command | --full-restart ] ]\n',
  complete: (proc, operands) => (operands.length === 0 ? unitFileNames(proc) : ACTIONS.keys()),
  *run(proc, { options, operands }): Run {
    const [name, action = ''] = operands;
    if (options.all) {
      proc.consulted('units');
      proc.print(joinLines(allUnits(proc).map((unit) => ` [ ${unit.state === 'active' ? '+' : '-'} ]  ${unit.name}`)));
      return 0;
    }
    if (name === undefined || operands.length > 2) throw new UsageError('no service');
    const verb = ACTIONS.get(action);
    if (verb) return yield* runProgram(proc, ['systemctl', verb, '--', name]);
    const usage = `Usage: ${name} {${[...ACTIONS.keys()].join('|')}}`;
    proc.printError(`${unitFileNames(proc).includes(name) ? usage : `${name}: unrecognized service`}\n`);
    return 1;
  },
});
