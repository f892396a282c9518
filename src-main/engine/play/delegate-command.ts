import { type Seat, TEAM_SEATS } from '#shared/team.ts';
import { type Command, defineCommand } from '../kernel/command.ts';
import { CommandError, type Run } from '../kernel/run.ts';
import { decodeUtf8, encodeUtf8 } from '../text/bytes.ts';
import type { Desk } from './desk.ts';
import { MISUSE, messageOf } from './messages.ts';

const seatNamed = (word: string): Seat | undefined =>
  word === 'dba' ? 'dataops' : TEAM_SEATS.find((seat) => seat === word);

/** A builtin, like `incident`. */
export function delegateCommand(desk: Desk): Command {
  return defineCommand({
    name: 'delegate',
    summary: 'hand the floor to another seat of the team, with a request or a report',
    usage: 'ROLE MESSAGE',
    notes:
      'The roles are orchestrator, netops and dataops (or dba). Each sees only its own terminal and what it is told.',
    builtin: true,
    foreign: true,
    parsing: 'posix',
    options: {},
    complete: (_proc, operands) => (operands.length === 0 ? TEAM_SEATS : []),
    *run(proc, { operands }): Run {
      const [role = '', ...words] = operands.map(decodeUtf8);
      const step = desk.stepOf(proc.job);
      const to = seatNamed(role.toLowerCase().replace(/:$/, ''));
      if (step === undefined) throw new CommandError('only a player can use this');
      if (!to)
        throw new CommandError(`usage: delegate ROLE MESSAGE, where ROLE is one of ${TEAM_SEATS.join(', ')}`, MISUSE);
      proc.spend(20_000);
      proc.print(encodeUtf8(desk.delegate(step, to, messageOf(words, 'delegate ROLE MESSAGE'))));
      return 0;
    },
  });
}
