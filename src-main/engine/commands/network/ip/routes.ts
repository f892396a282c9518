import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { ROUTES_PER_HOST } from '../../../limits.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import {
  inNetwork,
  isAddress,
  isLoopback,
  isWholeNetwork,
  LOOPBACK,
  parsePrefix,
} from '../../../world/network/addresses.ts';
import { attachmentsOf, type Network } from '../../../world/network/links.ts';
import { bestOf, type Route, setRoutes, walkRoutes } from '../../../world/network/routes.ts';
import { Refusal } from '../../refusal.ts';
import { interfacesOf, routesOf } from '../topology.ts';
import { deviceNamed, kernelSays, networkToChange, valueFrom } from './words.ts';

export const ROUTE_CHANGES = ['add', 'change', 'replace', 'delete'] as const;
const PAST_TENSE = { add: 'added', change: 'changed', replace: 'replaced', delete: 'deleted' } as const;
const NOT_SIMULATED = wordsOf(`table scope tos mtu advmss nexthop weight nhid realm initcwnd initrwnd window rtt encap
  pref expires prohibit throw local broadcast multicast root match exact type vrf cache all`);

/** What was said of a route. In `show` and `delete`, what is left out matches everything. */
type Description = Partial<Route>;

function prefixIn(word: Bytes): string {
  const prefix = parsePrefix(word);
  if (!prefix) throw new Refusal(`Error: any valid prefix is expected rather than "${word}".`);
  return prefix;
}

function describedBy({ host }: Proc, written: readonly Bytes[]): Description {
  const words = [...written];
  const route: Description = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (NOT_SIMULATED.includes(word)) throw new NotSimulated(`"${word}" in ip route`);
    if (word === 'blackhole' || word === 'unreachable' || word === 'unicast') route.type = word;
    else if (word === 'dev') route.device = valueFrom(words);
    else if (word === 'via') {
      const via = valueFrom(words);
      if (!isAddress(via)) throw new Refusal(`Error: inet address is expected rather than "${via}".`);
      route.via = prefixIn(via).replace('/32', '');
    } else if (word === 'metric' || word === 'preference' || word === 'priority') {
      const metric = valueFrom(words);
      if (!/^\d{1,9}$/.test(metric))
        throw new Refusal(`Error: argument "${metric}" is wrong: "metric" value is invalid`, 255);
      route.metric = Number(metric);
    } else if (word === 'proto') {
      const name = valueFrom(words);
      if (name !== 'static' && name !== 'boot' && name !== 'kernel') throw new NotSimulated(`proto ${name}`);
      route.protocol = name;
    } else if (word === 'src') {
      if (valueFrom(words) !== host.address) throw new NotSimulated("a source other than the host's own address");
    } else if (word !== 'to' && word !== 'onlink' && word !== 'linkdown') {
      if (route.prefix) throw new Refusal(`Error: either "to" is duplicate, or "${word}" is a garbage.`, 255);
      route.prefix = prefixIn(word);
    }
  }
  return route;
}

const fits = (route: Route, description: Description): boolean =>
  (Object.keys(description) as (keyof Route)[]).every((key) => route[key] === description[key]);

const prefixText = (prefix: string): Bytes => (prefix === '0.0.0.0/0' ? 'default' : prefix.replace(/\/32$/, ''));

export function showRoutes(proc: Proc, words: readonly Bytes[]): Bytes[] {
  const { world, host } = proc;
  const wanted = describedBy(proc, words);
  const interfaces = interfacesOf(world, host);
  proc.consulted('routes');
  return routesOf(world, host)
    .filter((route) => fits(route, wanted))
    .map(({ type, prefix, via, device, protocol, metric }) => {
      const through = interfaces.find(({ name }) => name === device);
      const parts = [
        type !== 'unicast' && type,
        prefixText(prefix),
        via && `via ${via}`,
        device && `dev ${device}`,
        protocol !== 'boot' && `proto ${protocol}`,
        device && !via && 'scope link',
        protocol === 'kernel' && `src ${through?.address}`,
        metric > 0 && `metric ${metric}`,
        via && !world.network && 'onlink',
        through?.state === 'no-carrier' && 'linkdown',
      ];
      return `${parts.filter(Boolean).join(' ')} `;
    });
}

export function routeTo(proc: Proc, [typed = '', more]: readonly Bytes[]): Bytes[] {
  const { world, host, process } = proc;
  const address = /^\d+$/.test(typed) ? `${typed}.0.0.0` : typed;
  if (!isAddress(address)) throw new Refusal(`Error: any valid prefix is expected rather than "${typed}".`);
  if (more !== undefined) throw new NotSimulated(`"${more}" in ip route get`);
  proc.consulted('routes');
  if (isLoopback(address) || [host, ...interfacesOf(world, host)].some((own) => own.address === address))
    return [
      `local ${address} dev lo src ${isLoopback(address) ? LOOPBACK : address} uid ${process.uid} `,
      '    cache <local> ',
    ];
  const route = bestOf(routesOf(world, host), address);
  if (!route) throw kernelSays('Network is unreachable');
  if (route.type !== 'unicast') throw kernelSays(route.type === 'blackhole' ? 'Invalid argument' : 'No route to host');
  const source = world.network ? walkRoutes(world, world.network, host, address).source : host.address;
  return [
    `${address}${route.via ? ` via ${route.via}` : ''} dev ${route.device} src ${source} uid ${process.uid} `,
    '    cache ',
  ];
}

/** The device of a new route. A gateway must lie on a link that is up. */
function deviceFor(proc: Proc, network: Network, { type, via, device }: Description): string | undefined {
  if (type && type !== 'unicast') {
    if (via || device)
      throw new Refusal('Error: Gateway, device and/or encap can not be specified for this route type.', 2);
    return undefined;
  }
  if (device !== undefined && !deviceNamed(proc, device).near.isUp)
    throw new Refusal('Error: Nexthop device is not up.', 2);
  if (via === undefined && device === undefined) throw kernelSays('No such device');
  if (via === undefined) return device;
  const onLink = attachmentsOf(network, proc.host.name).find(
    ({ link, near }) => near.isUp && inNetwork(via, link.network),
  );
  if (!onLink || (device ?? onLink.near.device) !== onLink.near.device)
    throw new Refusal('Error: Nexthop has invalid gateway.', 2);
  return onLink.near.device;
}

export function changeRoute(proc: Proc, verb: (typeof ROUTE_CHANGES)[number], words: readonly Bytes[]): void {
  const network = networkToChange(proc, `ip route ${verb}`);
  const description = describedBy(proc, words);
  const { prefix, metric = 0, type = 'unicast', protocol = 'boot', via } = description;
  if (!prefix)
    throw new Refusal(
      'Usage: ip route { add | del | change | replace } PREFIX [ via ADDRESS ] [ dev NAME ] [ metric N ]',
      255,
    );
  if (!isWholeNetwork(prefix)) throw new Refusal('Error: Invalid prefix for given prefix length.', 2);
  const table = routesOf(proc.world, proc.host);
  const old = table.find((route) => fits(route, verb === 'delete' ? description : { prefix, metric }));
  const added =
    verb === 'delete' ? [] : [{ prefix, type, via, device: deviceFor(proc, network, description), metric, protocol }];
  if (old && verb === 'add') throw kernelSays('File exists');
  if (!old && verb === 'change') throw kernelSays('No such file or directory');
  if (!old && verb === 'delete') throw kernelSays('No such process');
  if (old?.protocol === 'kernel' || protocol === 'kernel') throw new NotSimulated("changing the kernel's own routes");
  if (!old && table.length >= ROUTES_PER_HOST) throw kernelSays('No buffer space available');
  const kept = network.routes.get(proc.host.name)?.filter((route) => route !== old) ?? [];
  setRoutes(network, proc.host.name, [...kept, ...added]);
  proc.changed('setting', PAST_TENSE[verb], `route ${prefixText(prefix)}`);
}
