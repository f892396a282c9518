import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { ANY_ADDRESS } from '../../../world/network/addresses.ts';
import type { Endpoint } from '../../../world/network/sockets.ts';
import { hostLabel, portLabel } from '../labels.ts';
import { interfacesOf, maskOf, routesOf } from '../topology.ts';
import { type Socket, socketsSeenBy } from './table.ts';

const NOT_ROOT = `(Not all processes could be identified, non-owned process info
 will not be shown, you would have to be root to see it all.)\n`;
const STATE_NAMES = {
  listening: 'LISTEN',
  'syn-sent': 'SYN_SENT',
  established: 'ESTABLISHED',
  'time-wait': 'TIME_WAIT',
};
const PROGRAM_HEADING = 'PID/Program name    ';

interface Style {
  numeric: boolean;
  programs: boolean;
  wide: boolean;
  extended: boolean;
}

function program({ holders }: Socket): Bytes {
  const process = holders.at(-1)?.process;
  const name = process?.title.replace(/^\/[^ ]*\/([^ ]*).*/s, '$1');
  return (process ? `${process.pid}/${name}` : '-').slice(0, PROGRAM_HEADING.length - 1).padEnd(PROGRAM_HEADING.length);
}

function internetLines(proc: Proc, sockets: readonly Socket[], { numeric, programs, wide, extended }: Style): Bytes[] {
  const place = ({ address, port }: Endpoint): Bytes => {
    const name = numeric || address === ANY_ADDRESS ? address : hostLabel(proc, address);
    const service = port === 0 ? '*' : portLabel(port, numeric);
    return `${wide ? name : name.slice(0, 22 - service.length)}:${service}`.padEnd(23);
  };
  const owner = ({ uid, inode }: Socket): Bytes =>
    ` ${(numeric ? String(uid) : proc.accounts.userName(uid)).padEnd(10)} ${String(inode).padEnd(10)}`;
  return [
    `Proto Recv-Q Send-Q Local Address           Foreign Address         State      ${extended ? ' User       Inode     ' : ''}${programs ? ` ${PROGRAM_HEADING}` : ''}`,
    ...sockets.map((socket) => {
      const state = STATE_NAMES[socket.state].padEnd(11);
      return `tcp        0      0 ${place(socket.local)} ${place(socket.peer)} ${state}${extended ? owner(socket) : ''}${programs ? ` ${program(socket)}` : ''}`;
    }),
  ];
}

function unixLines(sockets: readonly Socket[], { programs }: Style): Bytes[] {
  return [
    `Proto RefCnt Flags       Type       State         I-Node   ${programs ? `${PROGRAM_HEADING} ` : ''}Path`,
    ...sockets.map((socket) => {
      const { address, port } = socket.local;
      return `unix  2      [ ACC ]     STREAM     LISTENING     ${String(port).padEnd(8)} ${programs ? `${program(socket)} ` : ''}${address}`;
    }),
  ];
}

function routeLines(proc: Proc, numeric: boolean): Bytes[] {
  proc.consulted('routes');
  const rows = routesOf(proc.world, proc.host).map(({ prefix, via, device = '*', type }) => {
    const [base = '', bits] = prefix.split('/');
    const places = [bits === '0' && !numeric ? 'default' : base, via ?? ANY_ADDRESS, maskOf(Number(bits))];
    const flags = `${type === 'unreachable' ? '!' : 'U'}${via ? 'G' : ''}${bits === '32' ? 'H' : ''}`;
    return `${places.map((place) => place.padEnd(16)).join('')}${flags.padEnd(10)}0 0          0 ${device}`;
  });
  return [
    'Kernel IP routing table',
    'Destination     Gateway         Genmask         Flags   MSS Window  irtt Iface',
    ...rows,
  ];
}

function interfaceLines({ world, host }: Proc): Bytes[] {
  const rows = interfacesOf(world, host).map(({ name, mtu, received, sent, isLoopback, state }) => {
    const [inward, outward] = [received, sent].map(({ packets }) => String(packets).padStart(8));
    return `${name.padEnd(15)} ${String(mtu).padStart(5)} ${inward} ${String(received.errors ?? 0).padStart(6)}      0 0      ${outward}      0 ${String(sent.dropped ?? 0).padStart(6)}      0 ${isLoopback ? 'L' : 'BM'}${{ up: 'RU', 'no-carrier': 'U', down: '' }[state]}`;
  });
  return [
    'Kernel Interface table',
    'Iface             MTU    RX-OK RX-ERR RX-DRP RX-OVR    TX-OK TX-ERR TX-DRP TX-OVR Flg',
    ...rows.reverse(),
  ];
}

export const netstat = defineCommand({
  name: 'netstat',
  summary: 'list sockets, routes or interfaces',
  usage: '[-latuxnpeW] | -r [-n] | -i',
  options: {
    listening: { flags: '-l --listening', help: 'only listening sockets' },
    all: { flags: '-a --all', help: 'listening and connected sockets' },
    tcp: { flags: '-t --tcp', help: 'TCP sockets' },
    udp: { flags: '-u --udp', help: 'UDP sockets' },
    raw: { flags: '-w --raw', help: 'raw sockets' },
    unix: { flags: '-x --unix', help: 'Unix sockets' },
    ipv4: { flags: '-4 --inet', help: 'IPv4 sockets' },
    ipv6: { flags: '-6 --inet6', help: 'IPv6 sockets, which these hosts do not use' },
    numeric: { flags: '-n --numeric', help: 'numbers instead of names' },
    programs: { flags: '-p --programs', help: "who holds each socket; another user's needs root" },
    wide: { flags: '-W --wide', help: 'do not cut names short' },
    extended: { flags: '-e --extend', help: "add each socket's user and inode" },
    routes: { flags: '-r --route', help: 'the routing table' },
    interfaces: { flags: '-i --interfaces', help: 'the interfaces' },
  },
  notSimulated: `-g --groups -s --statistics -M --masquerade -v --verbose --numeric-hosts --numeric-ports --numeric-users -N
    --symbolic -o --timers -c --continuous -F --fib -C --cache -Z --context -U --udplite -S --sctp -A -V -h`,
  usageStatus: 3,
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new UsageError(`unexpected argument '${operands[0]}'`);
    if (options.routes || options.interfaces) {
      if (options.extended) throw new NotSimulated('-e with -r or -i');
      if (options.interfaces) proc.consulted('links');
      proc.print(joinLines(options.routes ? routeLines(proc, options.numeric) : interfaceLines(proc)));
      return 0;
    }
    if (options.programs && !proc.isRoot) proc.printError(NOT_ROOT);
    const sockets = socketsSeenBy(proc).filter(
      ({ state }) => options.all || options.listening === (state === 'listening'),
    );
    const partScope = options.listening ? 'only servers' : 'w/o servers';
    const scope = options.all ? 'servers and established' : partScope;
    const namesProtocol = options.tcp || options.udp || options.raw;
    const namesInternet = namesProtocol || options.ipv4 || options.ipv6;
    if (namesInternet || !options.unix) {
      const showsTcp = (options.tcp || !namesProtocol) && (options.ipv4 || !options.ipv6);
      const shown = sockets.filter(({ family }) => showsTcp && family === 'tcp');
      proc.print(joinLines([`Active Internet connections (${scope})`, ...internetLines(proc, shown, options)]));
    }
    if (options.unix || !namesInternet) {
      const shown = sockets.filter(({ family }) => family === 'unix');
      proc.print(joinLines([`Active UNIX domain sockets (${scope})`, ...unixLines(shown, options)]));
    }
    return 0;
  },
});
