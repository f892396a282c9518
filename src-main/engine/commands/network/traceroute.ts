import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { SECOND } from '../../text/time.ts';
import { amountOf, hostLabel, NAME_FAILURES, portNamed } from './labels.ts';
import { isLost, jittered, trace } from './probes.ts';
import { lookUp } from './web.ts';

const MOST_HOPS = 255;
const MOST_PROBES = 10;
const PROBES_AT_ONCE = 16;
const MARKS = { host: ' !H', net: ' !N', port: '', expired: '' } as const;
const USUAL_PORTS = { udp: '33434', tcp: '80', icmp: '0' } as const;

export const traceroute = defineCommand({
  name: 'traceroute',
  summary: 'show the hops on the way to a host',
  usage: '[OPTION]... HOST',
  options: {
    numeric: { flags: '-n', help: 'addresses instead of names' },
    icmp: { flags: '-I --icmp', help: 'probe with echo requests instead of UDP' },
    tcp: { flags: '-T --tcp', help: 'probe with TCP' },
    port: { flags: '-p --port', value: 'PORT', help: 'the port to probe' },
    hops: { flags: '-m --max-hops', value: 'COUNT', help: 'give up after this many hops' },
    probes: { flags: '-q --queries', value: 'COUNT', help: 'probes for each hop' },
    wait: { flags: '-w --wait', value: 'SECONDS', help: 'how long to wait for an answer' },
    ipv4: { flags: '-4', help: 'use IPv4, as always' },
  },
  notSimulated: '-6 -d -F -f -g -i -N -t -l -r -s -z -e -A -M -O -U -D -P -V --mtu --back --sport --fwmark',
  notes: 'Hosts drop UDP probes unless their firewall lets them in, so the last hop may need -I or -T.',
  usageStatus: 2,
  *run(proc, { options, operands: [name] }): Run {
    if (name === undefined) throw new CommandError('Specify "host" missing argument.', 2);
    const amount = (text: string | undefined): number | undefined =>
      amountOf(text, `Cannot handle option with arg \`${text}'`, 2);
    const [hops, probes, wait] = [amount(options.hops) ?? 30, amount(options.probes) ?? 3, amount(options.wait) ?? 5];
    const protocol = (['icmp', 'tcp'] as const).find((each) => options[each]) ?? 'udp';
    const port = portNamed(options.port ?? USUAL_PORTS[protocol]);
    if (hops > MOST_HOPS || probes > MOST_PROBES || port === undefined)
      throw new CommandError('a value is out of range', 2);
    const resolved = yield* lookUp(proc, name);
    if (typeof resolved === 'string') {
      proc.printError(
        `${name}: ${NAME_FAILURES[resolved]}\nCannot handle "host" cmdline arg \`${name}' on position 1 (argc 1)\n`,
      );
      return 2;
    }
    const { address } = resolved;
    proc.print(`traceroute to ${name} (${address}), ${hops} hops max, 60 byte packets\n`);
    const answers = trace(proc, { protocol, destination: address, port });
    const lastHop = answers.at(-1) ? Math.min(hops, answers.length) : hops;
    for (let hop = 1; hop <= lastHop; hop++) {
      const answer = answers[hop - 1];
      const times = Array.from({ length: probes }, (_, index) => {
        const number = hop * probes + index;
        if (!answer || isLost(proc, answer, number)) return ' *';
        return `  ${jittered(proc, answer.roundTripMs, number).toFixed(3)} ms${answer.error ? MARKS[answer.error] : ''}`;
      });
      const from = times.some((time) => time !== ' *') ? answer?.from : undefined;
      const label = from && (options.numeric ? ` ${from}` : ` ${hostLabel(proc, from)} (${from})`);
      if (!from) yield* proc.sleep((wait * SECOND * probes) / PROBES_AT_ONCE);
      proc.print(`${String(hop).padStart(2)} ${label ?? ''}${times.join('')}\n`);
    }
    return 0;
  },
});
