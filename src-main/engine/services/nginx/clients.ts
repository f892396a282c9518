import { lowerCase, trim } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { Dice } from '../../world/chance.ts';
import { inNetwork, isAddress } from '../../world/network/addresses.ts';
import type { Arrival } from '../traffic/http.ts';
import type { Scope } from './model.ts';

const NETWORKS = ['198.51.100', '203.0.113', '192.0.2'];
const CROWD_SIZE = 400;

/** The addresses that a flow of requests comes from, each as likely as the next. `key` tells such lists apart. */
export interface Clients {
  key: string;
  addresses: readonly string[];
}

function makeCrowd(): Clients {
  const dice = new Dice(0, 'crowd');
  // Squaring gives a few regulars and a long tail.
  const address = (): string => `${dice.pick(NETWORKS)}.${2 + Math.floor(250 * dice.fraction() * dice.fraction())}`;
  return { key: 'crowd', addresses: Array.from({ length: CROWD_SIZE }, address) };
}

const CROWD = makeCrowd();
const onlyFrom = memoized((address): Clients => ({ key: address, addresses: [address] }));

/** The load balancer names each customer in X-Forwarded-For. Unless it is trusted, they all seem to be it. */
export function clientsOf({ request, connection: { source } }: Arrival, scope: Scope): Clients {
  const header = lowerCase(scope.addressHeader);
  const isTrusted = scope.trusted.some((network) => inNetwork(source, network));
  if (isTrusted && request.windowMs > 0 && header === 'x-forwarded-for') return CROWD;
  const claimed = trim(request.headers.get(header)?.split(',').at(-1) ?? '');
  const address = isTrusted && isAddress(claimed) ? claimed : source;
  return onlyFrom(address);
}

type Sorted = Record<'allowed' | 'denied', Clients>;

const sortedCrowds = new WeakMap<Scope['access'], Sorted>();

/** Who gets past `allow` and `deny`, and who does not. */
export function sortByAccess(clients: Clients, { access }: Scope): Sorted {
  const known = clients === CROWD && sortedCrowds.get(access);
  if (known) return known;
  const verdicts = clients.addresses.map(
    (address) => access.find(({ network }) => inNetwork(address, network))?.allows ?? true,
  );
  const those = (isAllowed: boolean): Clients => {
    const addresses = clients.addresses.filter((_, index) => verdicts[index] === isAllowed);
    return addresses.length === verdicts.length ? clients : { key: addresses.join(), addresses };
  };
  const sorted = { allowed: those(true), denied: those(false) };
  if (clients === CROWD) sortedCrowds.set(access, sorted);
  return sorted;
}
