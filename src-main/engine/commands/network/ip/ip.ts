import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines, wordsOf } from '../../../text/bytes.ts';
import { Refusal } from '../../refusal.ts';
import { chosenLinks, neighbours, type Style, setLink, showAddress, showLink } from './devices.ts';
import { changeRoute, ROUTE_CHANGES, routeTo, showRoutes } from './routes.ts';
import { complaining, spelledOut } from './words.ts';

const REQUEST_WORK = 500;

/** In the order in which an abbreviation is tried. */
const OBJECTS =
  wordsOf(`address addrlabel maddress route rule neighbor neighbour ntable link l2tp tunnel tuntap monitor xfrm
  mroute netns netconf tcp_metrics token vrf nexthop stats`);
const STYLES = { brief: '-brief', statistics: '-statistics', oneLine: '-oneline', ipv4: '-4', ipv6: '-6' } as const;

/** Each entry is the lines of one thing. */
function entries(proc: Proc, object: string, verb: Bytes, words: readonly Bytes[], style: Style): Bytes[][] {
  if (object === 'route' && spelledOut(verb, ['get'])) return [routeTo(proc, words)];
  if (!spelledOut(verb, ['show', 'list', 'lst'])) throw new NotSimulated(`ip ${object} ${verb}`);
  if (object === 'link') return chosenLinks(proc, words).map((link) => showLink(link, style));
  if (style.ipv6) return [];
  if (object === 'address') return chosenLinks(proc, words).map((link) => showAddress(proc, link, style));
  if (object === 'route') return showRoutes(proc, words).map((line) => [line]);
  if (object.startsWith('neighbo')) return neighbours(proc, words).map((line) => [line]);
  throw new NotSimulated(`ip ${object}`);
}

function request(proc: Proc, [typed = '', verb = 'show', ...words]: readonly Bytes[], style: Style): void {
  const object = spelledOut(typed, OBJECTS);
  if (!object) throw new Refusal(`Object "${typed}" is unknown, try "ip help".`);
  const change = object === 'route' && !style.ipv6 && spelledOut(verb, ROUTE_CHANGES);
  if (change) changeRoute(proc, change, words);
  else if (object === 'link' && spelledOut(verb, ['set'])) setLink(proc, words);
  else
    proc.print(
      joinLines(entries(proc, object, verb, words, style).map((lines) => lines.join(style.oneLine ? '\\' : '\n'))),
    );
}

function styleOf(flags: readonly Bytes[]): Style {
  const style = { brief: false, statistics: false, oneLine: false, ipv4: false, ipv6: false };
  for (const flag of flags) {
    const spelled = flag.replace(/^--/, '-').replace(/^-stats$/, '-s');
    const name = (Object.keys(STYLES) as (keyof Style)[]).find((each) => STYLES[each].startsWith(spelled));
    if (!name || spelled === '-b') throw new NotSimulated(`the option ${flag}`);
    style[name] = true;
  }
  return style;
}

function wordsAfter([object]: readonly Bytes[]): Bytes[] {
  if (object === undefined) return ['address', 'link', 'neigh', 'route'];
  if (spelledOut(object, ['route'])) return ['show', 'get', ...ROUTE_CHANGES];
  return spelledOut(object, ['link']) ? ['show', 'set'] : ['show'];
}

export const ip = defineCommand({
  name: 'ip',
  summary: 'show and change interfaces and routes',
  usage: '[-br] [-s] [-o] [-4|-6] address|link|route|neigh [COMMAND]',
  options: {},
  parsing: 'raw',
  notes: `  ip address|link [show [DEVICE]]
  ip link set DEVICE up|down
  ip route [show [PREFIX] [dev DEVICE] [via ADDRESS]] | get ADDRESS
  ip route add|replace|change|del [blackhole|unreachable] PREFIX [via ADDRESS] [dev DEVICE] [metric N]

Routes and links can be changed only in a fleet that has routers. A device that is taken down loses its routes; one that
only lost its carrier keeps them, and they are still chosen. Packets leave with the host's own address, except to the
far end of one of its links. Counters are reckoned from the fleet's usual traffic and its bulk flows.`,
  complete: (_proc, operands) => wordsAfter(operands),
  *run(proc, { operands }): Run {
    const start = operands.findIndex((word) => !word.startsWith('-'));
    const style = styleOf(start < 0 ? operands : operands.slice(0, start));
    proc.spend(REQUEST_WORK);
    if (start >= 0 && operands[start] !== 'help')
      return complaining(proc, () => request(proc, operands.slice(start), style));
    proc.printError(
      'Usage: ip [ OPTIONS ] OBJECT { COMMAND | help }\nwhere  OBJECT := { address | link | neighbor | route }\n',
    );
    return 255;
  },
});
