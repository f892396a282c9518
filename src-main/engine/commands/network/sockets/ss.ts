import { defineCommand } from '../../../kernel/command.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { ANY_ADDRESS } from '../../../world/network/addresses.ts';
import type { Endpoint } from '../../../world/network/sockets.ts';
import { hostLabel, portLabel } from '../labels.ts';
import { SocketFilter } from './filter.ts';
import { type Socket, socketsSeenBy } from './table.ts';

const HEADINGS = ['Netid', 'State', 'Recv-Q', 'Send-Q', 'Local Address:', 'Port', 'Peer Address:', 'Port', 'Process'];
const STATE_NAMES = { listening: 'LISTEN', 'syn-sent': 'SYN-SENT', established: 'ESTAB', 'time-wait': 'TIME-WAIT' };
const GAPS = ['', ' ', ' ', ' ', ' ', '', ' ', '', ''];

/** Addresses end and ports begin at their colon. */
function layOut(rows: readonly Bytes[][], hidden: readonly string[]): Bytes {
  const columns = HEADINGS.flatMap((heading, index) =>
    hidden.includes(heading)
      ? []
      : {
          index,
          isAddress: heading.endsWith(':'),
          width: rows.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0),
        },
  );
  const line = (row: Bytes[]): Bytes =>
    columns
      .map(({ index, isAddress, width }, position) => {
        const cell = row[index] ?? '';
        return (position > 0 ? GAPS[index] : '') + (isAddress ? cell.padStart(width) : cell.padEnd(width));
      })
      .join('');
  return joinLines(rows.map((row) => line(row).trimEnd()));
}

function users({ holders }: Socket): Bytes {
  const each = holders.map(({ process, fd }) => `("${process.name}",pid=${process.pid},fd=${fd})`);
  return each.length > 0 ? ` users:(${each.join(',')})` : '';
}

function summary(sockets: readonly Socket[]): Bytes {
  const tcp = sockets.filter(({ family }) => family === 'tcp');
  const established = tcp.filter(({ state }) => state === 'established').length;
  const waiting = tcp.filter(({ state }) => state === 'time-wait').length;
  const counts = { RAW: 0, UDP: 0, TCP: tcp.length - waiting, INET: tcp.length - waiting, FRAG: 0 };
  return joinLines([
    `Total: ${sockets.length - waiting}`,
    `TCP:   ${tcp.length} (estab ${established}, closed ${waiting}, orphaned 0, timewait ${waiting})`,
    '',
    'Transport Total     IP        IPv6',
    ...Object.entries(counts).map(
      ([name, count]) => `${name}\t  ${[count, count, 0].map((each) => String(each).padEnd(9)).join(' ')}`,
    ),
    '',
  ]);
}

export const ss = defineCommand({
  name: 'ss',
  summary: 'list sockets',
  usage: '[OPTION]... [state STATE]... [EXPRESSION]',
  options: {
    listening: { flags: '-l --listening', help: 'only listening sockets' },
    all: { flags: '-a --all', help: 'listening and connected sockets' },
    tcp: { flags: '-t --tcp', help: 'TCP sockets' },
    udp: { flags: '-u --udp', help: 'UDP sockets' },
    raw: { flags: '-w --raw', help: 'raw sockets' },
    unix: { flags: '-x --unix', help: 'Unix sockets' },
    ipv4: { flags: '-4 --ipv4', help: 'only IPv4' },
    ipv6: { flags: '-6 --ipv6', help: 'only IPv6, which these hosts do not use' },
    numeric: { flags: '-n --numeric', help: 'ports as numbers' },
    resolve: { flags: '-r --resolve', help: 'addresses as names' },
    processes: { flags: '-p --processes', help: "who holds each socket; another user's needs root" },
    summary: { flags: '-s --summary', help: 'print totals' },
    noHeader: { flags: '-H --no-header', help: 'leave out the headings' },
    oneLine: { flags: '-O --oneline', help: 'one line for each socket, as always' },
  },
  notSimulated: `-h -V -o --options -e --extended -m --memory -T --threads -i --info --tipcinfo --tos --cgroup -b --bpf -E
    --events -Z --context -z --contexts -N --net -0 --packet -M --mptcp -S --sctp -d --dccp --tipc --vsock --xdp -f --family
    -K --kill --inet-sockopt -A --query --socket -D --diag -F --filter`,
  notes:
    "An expression joins sport, dport, src and dst with and, or and not: ss -tn '( dport = :5432 or sport = :80 )'",
  usageStatus: 255,
  *run(proc, { options, operands, given }): Run {
    const filter = new SocketFilter(proc, operands);
    const sockets = socketsSeenBy(proc);
    if (options.summary) proc.print(summary(sockets));
    if (options.summary && given.length === 1 && operands.length === 0) return 0;
    const families = (['tcp', 'udp', 'raw', 'unix'] as const).filter((family) => options[family]);
    const unlessAll = options.listening ? ['listening'] : ['established', 'syn-sent'];
    const usualStates = options.all ? Object.keys(STATE_NAMES) : unlessAll;
    const isWanted = ({ family, state }: Socket): boolean =>
      (filter.states ?? new Set(usualStates)).has(state) &&
      (families.length === 0 || options[family]) &&
      (family === 'tcp' ? options.ipv4 || !options.ipv6 : options.unix || !(options.ipv4 || options.ipv6));
    const place = ({ family }: Socket, { address, port }: Endpoint): Bytes[] => {
      if (family === 'unix') return [`${address} `, String(port)];
      const name = options.resolve && address !== ANY_ADDRESS ? hostLabel(proc, address) : address;
      return [`${name}:`, port === 0 ? '*' : portLabel(port, options.numeric)];
    };
    const rows = sockets
      .filter((socket) => isWanted(socket) && filter.test(socket))
      .map((socket) => [
        socket.family === 'tcp' ? 'tcp' : 'u_str',
        STATE_NAMES[socket.state],
        '0',
        String(socket.backlog),
        ...place(socket, socket.local),
        ...place(socket, socket.peer),
        options.processes ? users(socket) : '',
      ]);
    const hidden = [families.length === 1 && !options.unix ? 'Netid' : '', filter.states?.size === 1 ? 'State' : ''];
    proc.print(layOut(options.noHeader ? rows : [HEADINGS, ...rows], hidden));
    return 0;
  },
});
