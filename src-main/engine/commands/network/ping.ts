import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run, Signalled } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { isAddress } from '../../world/network/addresses.ts';
import { amountOf, hostLabel, NAME_FAILURES } from './labels.ts';
import { type IcmpError, isLost, jittered, probe, spreadOf } from './probes.ts';
import { lookUp } from './web.ts';

const ECHO_WORK = 50;
const USUAL_WAIT_SECONDS = 10;
const SHORTEST_INTERVAL_MS = 2;
const LARGEST_PAYLOAD = 65_507;

interface Plan {
  address: string;
  label: Bytes;
  size: number;
  count: number;
  intervalMs: number;
  deadlineMs: number;
  waitMs: number;
  quiet: boolean;
}

interface Tally {
  sent: number;
  errors: number;
  elapsedMs: number;
  times: number[];
}

const ERRORS: Record<IcmpError, string> = {
  host: 'Destination Host Unreachable',
  net: 'Destination Net Unreachable',
  port: 'Destination Port Unreachable',
  expired: 'Time to live exceeded',
};

/** Sends one request, and gives the line that its answer earns, if there is one. */
function echo(proc: Proc, { address, label, size }: Plan, tally: Tally): Bytes | undefined {
  const sequence = `icmp_seq=${++tally.sent}`;
  const answer = probe(proc, { protocol: 'icmp', destination: address, port: 0 });
  if (!answer || isLost(proc, answer, tally.sent)) return undefined;
  if (answer.error) {
    tally.errors++;
    return `From ${answer.from === address ? label : answer.from} ${sequence} ${ERRORS[answer.error]}`;
  }
  const ms = jittered(proc, answer.roundTripMs, tally.sent);
  tally.times.push(ms);
  const time = ms < 1 ? ms.toFixed(3) : ms.toPrecision(ms < 999 ? 3 : 4);
  return `${size + 8} bytes from ${label}: ${sequence} ttl=${answer.ttl} time=${time} ms`;
}

function* sendAll(proc: Proc, plan: Plan, tally: Tally): Run<void> {
  const startedAt = proc.world.now;
  const pace = Math.min(plan.count, plan.deadlineMs) === Infinity ? 'follow' : 'sleep';
  for (;;) {
    proc.spend(ECHO_WORK);
    const line = echo(proc, plan, tally);
    tally.elapsedMs = proc.world.now - startedAt;
    if (line && !plan.quiet) proc.print(`${line}\n`);
    const leftMs = plan.deadlineMs - tally.elapsedMs;
    if (tally.sent >= plan.count) return yield* proc.sleep(line ? 0 : Math.min(leftMs, plan.waitMs));
    yield* proc.sleep(Math.min(leftMs, plan.intervalMs), pace);
    if (leftMs <= plan.intervalMs) return;
  }
}

function statistics(name: Bytes, { sent, errors, elapsedMs, times }: Tally): Bytes {
  const loss = Number((100 - (100 * times.length) / sent).toPrecision(6));
  const totals = `${sent} packets transmitted, ${times.length} received, ${errors ? `+${errors} errors, ` : ''}${loss}% packet loss, time ${elapsedMs}ms`;
  const { least, mean, most, deviation } = spreadOf(times);
  const figures = [least, mean, most, deviation];
  const spread = times.length > 0 ? `rtt min/avg/max/mdev = ${figures.map((ms) => ms.toFixed(3)).join('/')} ms` : '';
  return `\n--- ${name} ping statistics ---\n${totals}\n${spread}\n`;
}

export const ping = defineCommand({
  name: 'ping',
  summary: 'see whether a host answers',
  usage: '[OPTION]... HOST',
  options: {
    count: { flags: '-c', value: 'COUNT', help: 'stop after this many' },
    interval: { flags: '-i', value: 'SECONDS', help: 'wait this long between requests' },
    wait: { flags: '-W', value: 'SECONDS', help: 'wait this long for the last answer' },
    deadline: { flags: '-w', value: 'SECONDS', help: 'stop after this long' },
    size: { flags: '-s', value: 'BYTES', help: 'how much data to send' },
    quiet: { flags: '-q', help: 'print only the summary' },
    numeric: { flags: '-n', help: 'addresses instead of names' },
    ipv4: { flags: '-4', help: 'use IPv4, as always' },
  },
  notSimulated: '-6 -a -A -b -B -C -d -D -e -f -F -h -I -l -L -m -M -N -O -p -Q -r -R -S -t -T -U -v -V',
  usageStatus: 2,
  *run(proc, { options, operands }): Run {
    const name = operands.at(-1);
    if (name === undefined) throw new CommandError('usage error: Destination address required');
    const amount = (text: Bytes | undefined): number | undefined => amountOf(text, `invalid argument: '${text}'`);
    const count = amount(options.count) ?? Infinity;
    const size = Math.floor(amount(options.size) ?? 56);
    const intervalMs = (amount(options.interval) ?? 1) * SECOND;
    if (count < 1 || size > LARGEST_PAYLOAD)
      throw new CommandError(`invalid argument: '${count < 1 ? count : size}': out of range`);
    if (intervalMs < SHORTEST_INTERVAL_MS)
      throw new CommandError('cannot flood; minimal interval allowed for user is 2ms', 2);
    const deadlineMs = (amount(options.deadline) || Infinity) * SECOND;
    const waitMs = (amount(options.wait) ?? USUAL_WAIT_SECONDS) * SECOND;
    const resolved = yield* lookUp(proc, name);
    if (typeof resolved === 'string') throw new CommandError(`${name}: ${NAME_FAILURES[resolved]}`, 2);
    const { address } = resolved;
    const label = options.numeric || isAddress(name) ? address : `${hostLabel(proc, address)} (${address})`;
    const tally: Tally = { sent: 0, errors: 0, elapsedMs: 0, times: [] };
    proc.consulted('path');
    proc.print(`PING ${name} (${address}) ${size}(${size + 28}) bytes of data.\n`);
    try {
      yield* sendAll(
        proc,
        { address, label, size, count, intervalMs, deadlineMs, waitMs, quiet: options.quiet },
        tally,
      );
    } catch (error) {
      if (!(error instanceof Signalled && error.signal === 'INT')) throw error;
    }
    proc.print(statistics(name, tally));
    return tally.times.length > 0 ? 0 : 1;
  },
});
