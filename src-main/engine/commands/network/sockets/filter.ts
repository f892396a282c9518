import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import { type Bytes, lowerCase, wordsOf } from '../../../text/bytes.ts';
import { inNetwork } from '../../../world/network/addresses.ts';
import { resolveName } from '../../../world/network/names.ts';
import type { Endpoint } from '../../../world/network/sockets.ts';
import { portNamed } from '../labels.ts';
import type { Socket } from './table.ts';

type Test = (socket: Socket) => boolean;

const MOST_WORDS = 500;
const OPEN_STATES = wordsOf(
  'established syn-sent syn-recv fin-wait-1 fin-wait-2 time-wait close-wait last-ack closing',
);
const ALL_STATES = [...OPEN_STATES, 'listening', 'closed'];

const STATE_GROUPS = new Map<string, readonly string[]>([
  ...ALL_STATES.map((state): [string, string[]] => [state, [state]]),
  ['all', ALL_STATES],
  ['estab', ['established']],
  ['listen', ['listening']],
  ['connected', OPEN_STATES],
  ['synchronized', OPEN_STATES.filter((state) => state !== 'syn-sent')],
  ['bucket', ['syn-recv', 'time-wait']],
  ['big', ALL_STATES.filter((state) => state !== 'syn-recv' && state !== 'time-wait')],
]);

/** Each comparison, by the signs of the difference that satisfy it. */
const COMPARISONS = new Map(
  Object.entries({
    '= == eq': [0],
    '!= ne neq': [-1, 1],
    '< lt': [-1],
    '> gt': [1],
    '<= le leq': [-1, 0],
    '>= ge geq': [0, 1],
  }).flatMap(([names, signs]) => wordsOf(names).map((name) => [name, signs] as const)),
);

const syntaxError = (): CommandError =>
  new CommandError('bison bellows (while parsing filter): "syntax error!" Sorry.', 255);

/** The filter of `ss`: states first, then an expression over ports and addresses. */
export class SocketFilter {
  /** Undefined if the filter names none. */
  states: Set<string> | undefined;
  readonly test: Test;
  readonly #proc: Proc;
  readonly #words: Bytes[];

  constructor(proc: Proc, operands: readonly Bytes[]) {
    this.#proc = proc;
    this.#words = operands.join(' ').match(/[()]|[!<>=]=|[!<>=]|[^ ()!<>=]+/g) ?? [];
    if (this.#words.length > MOST_WORDS) throw new NotSimulated(`a filter of more than ${MOST_WORDS} words`);
    this.#readStates();
    this.test = this.#words.length > 0 ? this.#either() : () => true;
    if (this.#words.length > 0) throw syntaxError();
  }

  #take(...wanted: string[]): Bytes | undefined {
    return wanted.includes(this.#words[0] ?? '') ? this.#words.shift() : undefined;
  }

  #readStates(): void {
    for (let word = this.#take('state', 'exclude', 'excl'); word; word = this.#take('state', 'exclude', 'excl')) {
      const name = this.#words.shift() ?? '';
      const group = STATE_GROUPS.get(lowerCase(name));
      if (!group) throw new CommandError(`wrong state name: ${name}`, 255);
      if (word === 'state') this.states = new Set([...(this.states ?? []), ...group]);
      else this.states = new Set([...(this.states ?? ALL_STATES)].filter((state) => !group.includes(state)));
    }
  }

  #either(): Test {
    const tests = [this.#both()];
    while (this.#take('or', '||', '|')) tests.push(this.#both());
    return (socket) => tests.some((test) => test(socket));
  }

  #both(): Test {
    const tests = [this.#term()];
    while (this.#take('and', '&&', '&') || ![undefined, 'or', '||', '|', ')'].includes(this.#words[0]))
      tests.push(this.#term());
    return (socket) => tests.every((test) => test(socket));
  }

  #term(): Test {
    if (this.#take('not', '!')) {
      const test = this.#term();
      return (socket) => !test(socket);
    }
    if (this.#take('(')) {
      const test = this.#either();
      if (!this.#take(')')) throw syntaxError();
      return test;
    }
    const field = this.#take('sport', 'dport', 'src', 'dst');
    if (this.#take('dev', 'fwmark', 'cgroup', 'autobound'))
      throw new NotSimulated('a filter on anything but states, ports and addresses');
    const signs = COMPARISONS.get(this.#take(...COMPARISONS.keys()) ?? '=') ?? [];
    const value = this.#words.shift();
    if (!field || value === undefined) throw syntaxError();
    const compare = field.endsWith('port')
      ? this.#portComparison(value.replace(/^:/, ''))
      : this.#placeComparison(value);
    return (socket) => signs.includes(compare(field.startsWith('s') ? socket.local : socket.peer));
  }

  #portComparison(text: Bytes): (endpoint: Endpoint) => number {
    const wanted = portNamed(text);
    if (wanted === undefined) throw new CommandError(`"${text}" does not look like a port.`);
    return ({ port }) => Math.sign(port - wanted);
  }

  #placeComparison(text: Bytes): (endpoint: Endpoint) => number {
    const [network = '', port = '*'] = text.split(':');
    const [name = '', bits = '32'] = network === '' || network === '*' ? ['0.0.0.0', '0'] : network.split('/');
    const resolved = resolveName(this.#proc.world, this.#proc.host, name);
    if (typeof resolved === 'string') throw new CommandError(`an inet prefix is expected rather than "${text}".`);
    const comparePort = port === '*' ? () => 0 : this.#portComparison(port);
    return (endpoint) => (inNetwork(endpoint.address, `${resolved.address}/${bits}`) ? comparePort(endpoint) : 1);
  }
}
