import { NotSimulated } from '../../../../errors.ts';
import { authenticate, dropDeadClients } from '../../../../services/redis/connections.ts';
import type { Client } from '../../../../services/redis/state.ts';
import { type Bytes, joinLines, lowerCase } from '../../../../text/bytes.ts';
import { SECOND } from '../../../../text/time.ts';
import {
  fail,
  type Handlers,
  integerIn,
  MANY,
  OK,
  pairsOf,
  type Reply,
  type Request,
  SYNTAX_ERROR,
} from './request.ts';

const FIRST_DESCRIPTOR = 8;

function describe({ server }: Request, client: Client, index: number): Bytes {
  const since = (time: number): number => Math.floor((server.world.now - time) / SECOND);
  return [
    `id=${client.id} addr=${client.address} laddr=${client.serverAddress} fd=${FIRST_DESCRIPTOR + index}`,
    `name=${client.name} age=${since(client.connectedAt)} idle=${since(client.activeAt)}`,
    `flags=${client.feed ? 'O' : 'N'} db=${client.database} sub=0 psub=0 ssub=0 multi=-1 qbuf=0 qbuf-free=0`,
    `obl=0 oll=0 omem=0 events=r cmd=${client.lastCommand} user=default redir=-1 resp=2`,
  ].join(' ');
}

function filterFor(name: Bytes, value: Bytes): (client: Client) => boolean {
  switch (lowerCase(name)) {
    case 'id':
      return ({ id }) => id === integerIn(value);
    case 'addr':
      return ({ address }) => address === value;
    case 'laddr':
      return ({ serverAddress }) => serverAddress === value;
    case 'user':
      return value === 'default' ? () => true : fail(`ERR No such user '${value}'`);
    case 'type':
      if (!/^(normal|master|slave|replica|pubsub)$/i.test(value)) fail(`ERR Unknown client type '${value}'`);
      return () => lowerCase(value) === 'normal';
    case 'skipme':
      return /^(yes|no)$/i.test(value) ? () => true : fail(SYNTAX_ERROR);
    default:
      return fail(SYNTAX_ERROR);
  }
}

function list(request: Request, args: Bytes[]): Reply {
  const [name, value = ''] = args;
  if (lowerCase(name ?? '') === 'id' && args.length > 2) throw new NotSimulated('listing several ids');
  if (name !== undefined && (args.length !== 2 || !/^(type|id)$/i.test(name))) fail(SYNTAX_ERROR);
  const isShown = name === undefined ? () => true : filterFor(name, value);
  dropDeadClients(request.server);
  const clients = [...request.server.daemon.state.clients.values()];
  return { text: joinLines(clients.flatMap((client, at) => (isShown(client) ? describe(request, client, at) : []))) };
}

function kill({ proc, server, client: caller }: Request, args: Bytes[]): Reply {
  const isOldForm = args.length === 1;
  if (!isOldForm && args.length % 2 === 1) fail(SYNTAX_ERROR);
  const pairs = pairsOf(isOldForm ? ['addr', ...args, 'skipme', 'no'] : args);
  const filters = pairs.map(([name, value]) => filterFor(name, value));
  const sparesCaller = !pairs.some((pair) => lowerCase(pair.join(' ')) === 'skipme no');
  dropDeadClients(server);
  const { clients } = server.daemon.state;
  const victims = [...clients].filter(
    ([, client]) => filters.every((accepts) => accepts(client)) && !(sparesCaller && client === caller),
  );
  for (const [key, { address }] of victims) {
    clients.delete(key);
    proc.changed('process', 'disconnected', `the Redis client ${address}`);
  }
  if (!isOldForm) return victims.length;
  return victims.length > 0 ? OK : fail('ERR No such client');
}

export const CLIENT_HANDLERS: Handlers = {
  ping: { takes: [0, 1], run: (_, [text]) => text ?? { status: 'PONG' } },
  echo: { takes: [1, 1], run: (_, [text = '']) => text },
  quit: { takes: [0, MANY], run: () => OK },
  auth: {
    takes: [1, MANY],
    run({ server, client }, args) {
      if (args.length > 2) fail(SYNTAX_ERROR);
      const error = authenticate(server, client, args.at(-1) ?? '', args.at(-2));
      return error ? fail(error) : OK;
    },
  },
  select: {
    takes: [1, 1],
    run({ server, client }, [text]) {
      const number = integerIn(text);
      if (number < 0 || number >= Number(server.daemon.config.databases)) fail('ERR DB index is out of range');
      client.database = number;
      return OK;
    },
  },
  monitor: {
    takes: [0, 0],
    run({ client }) {
      client.feed = [];
      return OK;
    },
  },
  'client|list': { takes: [0, MANY], run: list },
  'client|kill': { takes: [1, MANY], run: kill },
  'client|id': { takes: [0, 0], run: ({ client }) => client.id },
  'client|getname': { takes: [0, 0], run: ({ client }) => client.name || null },
  'client|setname': {
    takes: [1, 1],
    run({ client }, [name = '']) {
      if (/[^!-~]/.test(name)) fail('ERR Client names cannot contain spaces, newlines or special characters.');
      client.name = name;
      return OK;
    },
  },
};
