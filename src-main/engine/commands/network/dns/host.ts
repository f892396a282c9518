import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Run } from '../../../kernel/run.ts';
import { isAddress } from '../../../world/network/addresses.ts';
import { amountOf } from '../labels.ts';
import { ask, recordType, reverseName } from './query.ts';

export const host = defineCommand({
  name: 'host',
  summary: 'look up a name or an address in DNS',
  usage: '[-t TYPE] [-W SECONDS] NAME [SERVER]',
  options: {
    type: { flags: '-t', value: 'TYPE', help: 'the type of record' },
    wait: { flags: '-W', value: 'SECONDS', help: 'how long to wait for an answer' },
    ipv4: { flags: '-4', help: 'use IPv4, as always' },
  },
  notSimulated: '-6 -a -A -c -C -d -i -l -m -N -p -r -R -s -T -U -v -V -w',
  *run(proc, { options, operands: [typed, server] }): Run {
    if (typed === undefined) throw new UsageError('a name is needed');
    const name = isAddress(typed) ? reverseName(typed) : typed;
    const type = recordType(options.type ?? (isAddress(typed) ? 'PTR' : 'A'));
    const waitSeconds = amountOf(options.wait, `invalid timeout '${options.wait}'`);
    const answer = yield* ask(proc, { name, type, server, searches: true, tries: 2, waitSeconds });
    if (!answer) return 1;
    if (server) proc.print(`Using domain server:\nName: ${server}\nAddress: ${answer.server}#53\nAliases: \n\n`);
    if (!answer.exists) proc.print(`Host ${name}${isAddress(typed) ? '.' : ''} not found: 3(NXDOMAIN)\n`);
    else if (answer.records.length === 0) proc.print(`${answer.name} has no ${type} record\n`);
    for (const record of answer.records)
      proc.print(`${answer.name} ${record.type === 'A' ? 'has address' : 'domain name pointer'} ${record.value}\n`);
    return answer.exists ? 0 : 1;
  },
});
