import { LimitError } from '../../errors.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { memoizedByParts } from '../../text/memoized.ts';
import { compileRegex, type Regex } from '../../text/regex/index.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import type { Connection } from '../../world/network/connect.ts';
import type { Location, Server } from './model.ts';

/** Like PCRE's match limit. It is small because every tick's traffic pays it. */
const PATTERN_WORK = 5000;

type Matcher = Pick<Location, 'path' | 'modifier'>;

export const isPattern = ({ modifier }: Matcher): boolean => modifier.startsWith('~');

/** Throws `RegexError`. Compiling and searching throw `LimitError` once they have cost too much. */
export function patternOf({ path, modifier }: Matcher): Regex {
  let left = PATTERN_WORK;
  return compileRegex(path, { flavour: 'perl', ignoreCase: modifier === '~*' }, (work) => {
    left -= work;
    if (left < 0) throw new LimitError('the match limit was reached');
  });
}

/** An exact match, else the longest prefix if it has `^~`, else the first pattern, else the longest prefix. */
export const locationFor = memoizedByParts(({ locations }: Server, uri: Bytes): Location | undefined => {
  if (uri.startsWith('@')) return locations.find(({ path }) => path === uri);
  const exact = locations.find(({ modifier, path }) => modifier === '=' && path === uri);
  if (exact) return exact;
  const [longest] = locations
    .filter((each) => each.modifier !== '=' && !isPattern(each) && uri.startsWith(each.path))
    .sort((a, b) => b.path.length - a.path.length);
  if (longest?.modifier === '^~') return longest;
  return locations.find((each) => isPattern(each) && patternOf(each).test(uri)) ?? longest;
});

function coversName(wildcard: Bytes, name: Bytes): boolean {
  if (wildcard.endsWith('.*')) return name.startsWith(wildcard.slice(0, -1));
  if (wildcard.startsWith('*.')) return name.endsWith(wildcard.slice(1));
  return wildcard.startsWith('.') && `.${name}`.endsWith(wildcard);
}

type Choice = { server: Server | undefined; tls: boolean };

const chooseServer = memoizedByParts(
  (servers: readonly Server[], address: string, port: number, host: Bytes): Choice => {
    const listensOn = (bound: string): (Server['listens'][number] & { server: Server })[] =>
      servers.flatMap((server) =>
        server.listens
          .filter((each) => each.port === port && each.address === bound)
          .map((each) => ({ ...each, server })),
      );
    const specific = listensOn(address);
    const listens = specific.length > 0 ? specific : listensOn(ANY_ADDRESS);
    const name = lowerCase(host).split(':')[0] ?? '';
    const chosen =
      listens.find(({ server }) => server.names.includes(name)) ??
      listens.find(({ server }) => server.names.some((wildcard) => coversName(wildcard, name))) ??
      listens.find(({ isDefault }) => isDefault) ??
      listens[0];
    return { server: chosen?.server, tls: listens.some(({ tls }) => tls) };
  },
);

/** The server that a request is for, and whether its port speaks TLS. */
export function serverFor(servers: readonly Server[], connection: Connection, authority: Bytes): Choice {
  return chooseServer(servers, connection.address, connection.listener.port, authority);
}
