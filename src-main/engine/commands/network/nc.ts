import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { isAddress } from '../../world/network/addresses.ts';
import { amountOf, NAME_FAILURES, portNamed, serviceName } from './labels.ts';
import { CONNECT_ERRORS, converse, dial } from './tcp.ts';
import { lookUp } from './web.ts';

function* portsIn(words: readonly Bytes[]): Generator<number> {
  for (const word of words) {
    const [first, last = first] = (/^\d+-\d+$/.test(word) ? word.split('-') : [word]).map((text) => {
      const port = portNamed(text);
      if (!port) throw new CommandError(`port number invalid: ${text}`);
      return port;
    });
    for (let port = first ?? 1; port <= (last ?? 0); port++) yield port;
  }
}

export const nc = defineCommand({
  name: 'nc',
  aliases: ['netcat'],
  summary: 'see whether a TCP port is open, or send it an HTTP request',
  usage: '[-znv] [-w SECONDS] HOST PORT[-PORT]...',
  options: {
    scan: { flags: '-z', help: 'only connect' },
    verbose: { flags: '-v', help: 'say how each connection went' },
    wait: { flags: '-w', value: 'SECONDS', help: 'give up after this long' },
    numeric: { flags: '-n', help: 'do not look up names' },
    quit: { flags: '-q', value: 'SECONDS', help: 'quit once the input has ended, as always here' },
    usual: { flags: '-4 -N -C', help: 'IPv4, closing after the input and either line end, as always here' },
  },
  notSimulated: '-6 -b -D -d -F -h -I -i -k -l -M -m -O -P -p -r -S -s -T -t -U -u -V -W -X -x -Z',
  *run(proc, { options, operands: [name, ...ports] }): Run {
    if (name === undefined || ports.length === 0) throw new UsageError('missing port number');
    const patienceMs = (amountOf(options.wait, `timeout invalid: ${options.wait}`) || Infinity) * SECOND;
    const resolved = options.numeric && !isAddress(name) ? 'unknown-name' : yield* lookUp(proc, name);
    if (typeof resolved === 'string')
      throw new CommandError(`getaddrinfo for host "${name}" port ${ports[0]}: ${NAME_FAILURES[resolved]}`);
    const label = isAddress(name) ? name : `${name} (${resolved.address})`;
    let status = 1;
    for (const port of portsIn(ports)) {
      const connection = yield* dial(proc, resolved.address, port, patienceMs);
      if (typeof connection === 'string') {
        const gaveUp = connection === 'timeout' && patienceMs !== Infinity;
        const reason = gaveUp ? 'timed out: Operation now in progress' : `failed: ${CONNECT_ERRORS[connection]}`;
        if (options.verbose) proc.printError(`${proc.name}: connect to ${label} port ${port} (tcp) ${reason}\n`);
      } else {
        status = 0;
        if (options.verbose)
          proc.printError(
            `Connection to ${label} ${port} port [tcp/${(!options.numeric && serviceName(port)) || '*'}] succeeded!\n`,
          );
        if (!options.scan) yield* converse(proc, connection, patienceMs);
      }
      if (proc.shouldPause) yield* proc.pause();
    }
    return status;
  },
});
