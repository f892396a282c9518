import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { openFirewall } from '../../../world/network/firewall.ts';
import { restore, savedText } from './save.ts';

const DIRECTORY = '/etc/iptables';
const RULES = `${DIRECTORY}/rules.v4`;
const VERBS = ['save', 'start', 'restart', 'reload', 'flush'];

export const netfilterPersistent = defineCommand({
  name: 'netfilter-persistent',
  summary: `save the packet filter to ${RULES}, or load it from there`,
  usage: VERBS.join('|'),
  admin: true,
  options: {},
  complete: (_proc, operands) => (operands.length === 0 ? VERBS : []),
  *run(proc, { operands: [verb = ''] }): Run {
    if (!VERBS.includes(verb)) throw new UsageError(`give one of ${VERBS.join(', ')}`);
    if (!proc.isRoot) throw new CommandError('You must be root to use this utility');
    const step = verb === 'save' || verb === 'flush' ? verb : 'start';
    proc.print(`run-parts: executing /usr/share/netfilter-persistent/plugins.d/15-ip4tables ${step}\n`);
    if (step === 'save') {
      proc.files.makeDirectories(DIRECTORY);
      proc.write(proc.openToWrite(RULES, 'truncate'), savedText(proc, false));
    } else if (step === 'flush') {
      proc.host.firewall = openFirewall();
      proc.changed('setting', 'changed', 'the firewall');
    } else if (proc.files.peek(RULES)) restore(proc, yield* proc.open(RULES).all());
    else proc.print('Warning: skipping IPv4 (no rules to load)\n');
    return 0;
  },
});
