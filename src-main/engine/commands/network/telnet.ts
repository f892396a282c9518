import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { NAME_FAILURES, portNamed } from './labels.ts';
import { CONNECT_ERRORS, converse, dial } from './tcp.ts';
import { lookUp } from './web.ts';

export const telnet = defineCommand({
  name: 'telnet',
  summary: 'connect to a TCP port',
  usage: 'HOST [PORT]',
  options: { ipv4: { flags: '-4 --ipv4', help: 'use IPv4, as always' } },
  notSimulated: '-6 -8 -a -b -c -d -e -E -K -l -L -n -r -V',
  notes: 'An HTTP request may be typed. An empty line or Ctrl-C closes the connection.',
  *run(proc, { operands: [name, service = 'telnet'] }): Run {
    if (name === undefined) throw new NotSimulated('the telnet> prompt');
    const port = portNamed(service);
    if (!port) throw new CommandError(`could not resolve ${name}/${service}: Servname not supported for ai_socktype`);
    const resolved = yield* lookUp(proc, name);
    if (typeof resolved === 'string')
      throw new CommandError(`could not resolve ${name}/${service}: ${NAME_FAILURES[resolved]}`);
    proc.print(`Trying ${resolved.address}...\n`);
    const connection = yield* dial(proc, resolved.address, port);
    if (typeof connection === 'string')
      throw new CommandError(`Unable to connect to remote host: ${CONNECT_ERRORS[connection]}`);
    proc.print(`Connected to ${name}.\nEscape character is '^]'.\n`);
    yield* converse(proc, connection, Infinity);
    proc.printError('Connection closed by foreign host.\n');
    return 0;
  },
});
