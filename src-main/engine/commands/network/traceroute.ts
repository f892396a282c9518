import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { SECOND } from '../../text/time.ts';
import { isLoopback } from '../../world/network/addresses.ts';
import { reach } from '../../world/network/connect.ts';
import { amountOf, hostLabel, NAME_FAILURES, portNamed } from './labels.ts';
import { jittered } from './ping.ts';
import { echo, gatewayOf, isNeighbour } from './topology.ts';
import { lookUp } from './web.ts';

const MOST_HOPS = 255;
const MOST_PROBES = 10;
const PROBES_AT_ONCE = 16;
const GATEWAY_MS = 0.25;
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
  usageStatus: 2,
  *run(proc, { options, operands: [name] }): Run {
    const { world, host } = proc;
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
    let hop = 0;
    const show = (text: string): void => proc.print(`${String(++hop).padStart(2)} ${text}\n`);
    const answerFrom = (from: string, ms: number, mark = ''): void => {
      const times = Array.from(
        { length: probes },
        (_, index) => `  ${jittered(proc, ms, hop * probes + index).toFixed(3)} ms${mark}`,
      );
      show(` ${options.numeric ? from : `${hostLabel(proc, from)} (${from})`}${times.join('')}`);
    };
    proc.print(`traceroute to ${name} (${address}), ${hops} hops max, 60 byte packets\n`);
    const isRouted = !isLoopback(address) && !isNeighbour(host, address);
    const path = reach(world, host, { protocol, destination: address, port });
    const end = path === 'unreachable' ? echo(proc, address) : path;
    if (isRouted) answerFrom(gatewayOf(host), GATEWAY_MS, end === 'unreachable' ? ' !N' : '');
    else if (end === 'unreachable') answerFrom(host.address, 3 * SECOND, ' !H');
    if (end !== 'unreachable' && end !== 'timeout' && hop < hops)
      answerFrom(address, typeof end === 'string' ? GATEWAY_MS : end.roundTripMs);
    while (end === 'timeout' && hop < hops) {
      yield* proc.sleep((wait * SECOND * probes) / PROBES_AT_ONCE);
      show(' *'.repeat(probes));
    }
    return 0;
  },
});
