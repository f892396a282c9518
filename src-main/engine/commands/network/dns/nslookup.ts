import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Run } from '../../../kernel/run.ts';
import { isAddress } from '../../../world/network/addresses.ts';
import { ask, recordType, reverseName } from './query.ts';

const TYPE_OPTION = /^-(?:type|querytype|query|ty|q)=/;

export const nslookup = defineCommand({
  name: 'nslookup',
  summary: 'look up a name or an address in DNS',
  usage: '[-type=TYPE] NAME [SERVER]',
  options: {},
  parsing: 'raw',
  *run(proc, { operands }): Run {
    const flags = operands.filter((word) => word.startsWith('-'));
    const [typed, server] = operands.filter((word) => !word.startsWith('-'));
    const foreign = flags.find((flag) => !TYPE_OPTION.test(flag));
    if (foreign) throw new NotSimulated(`the option ${foreign}`);
    if (typed === undefined) throw new NotSimulated('the interactive mode');
    const name = isAddress(typed) ? reverseName(typed) : typed;
    const type = recordType(flags.at(-1)?.replace(TYPE_OPTION, '') ?? (isAddress(typed) ? 'PTR' : 'A'));
    const answer = yield* ask(proc, { name, type, server, searches: true });
    if (!answer) return 1;
    if (!isAddress(typed)) proc.print(`Server:\t\t${server ?? answer.server}\nAddress:\t${answer.server}#53\n\n`);
    if (!answer.exists) proc.print(`** server can't find ${name}: NXDOMAIN\n`);
    else if (answer.records.length === 0) proc.print(`*** Can't find ${name}: No answer\n`);
    for (const { type, value } of answer.records)
      proc.print(type === 'A' ? `Name:\t${answer.name}\nAddress: ${value}\n` : `${answer.name}\tname = ${value}\n`);
    proc.print('\n');
    return answer.exists ? 0 : 1;
  },
});
