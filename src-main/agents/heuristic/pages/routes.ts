import type { LinkHealth } from '#shared/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const ROUTE_CHANGE = /\bip +(?:route|link) +(?:add|del|replace|set)|^delegate /;
/** The share of a detour that bulk copies may keep. */
const BULK_SHARE = 0.5;

const farEnd = ({ from, to }: LinkHealth, host: string): string => (from === host ? to : from);

/** A live link from `router` into the target's datacenter, or failing that to a third one that has such a link. */
function detourFrom(situation: Situation, router: string, target: string): LinkHealth | undefined {
  const leaving = (host: string): LinkHealth[] =>
    situation.frame.links
      .filter(
        ({ from, to, status }) =>
          status !== 'down' && [from, to].includes(host) && situation.groupOf(from) !== situation.groupOf(to),
      )
      .toSorted((a, b) => b.capacity - a.capacity);
  const arrivesFrom = (host: string): LinkHealth | undefined =>
    leaving(host).find((link) => situation.groupOf(farEnd(link, host)) === situation.groupOf(target));
  const direct = arrivesFrom(router);
  const indirect = leaving(router).find((link) => arrivesFrom(farEnd(link, router)));
  // A management tunnel is direct, but too narrow for customers.
  return direct && direct.capacity >= (indirect?.capacity ?? 0) ? direct : indirect;
}

/** A link is a /30, so the neighbour has the other of its two addresses. */
function neighbourOn(table: string, device: string): string | undefined {
  const [, network, last] = new RegExp(`/30 dev ${device} .*src (\\d+\\.\\d+\\.\\d+)\\.(\\d+)`).exec(table) ?? [];
  return network && `${network}.${Number(last) + (Number(last) % 4 === 1 ? 1 : -1)}`;
}

function* routeRound(situation: Situation, router: string, target: string, table: string, prefix: string): Steps {
  const detour = detourFrom(situation, router, target);
  const neighbour = detour && neighbourOn(table, detour.device);
  if (!detour || !neighbour) return;
  const shaper = `tc qdisc replace dev ${detour.device} root tbf rate ${detour.capacity * BULK_SHARE}mbit burst 1mb latency 50ms`;
  if (detour.status === 'congested' && !situation.hasRun(new RegExp(`tc qdisc .* ${detour.device} `)))
    yield* situation.fix({
      run: situation.on(router, `sudo ${shaper}`),
      why: `The detour over ${detour.device} is full of bulk traffic, so cap that first.`,
    });
  yield* situation.fix({
    run: situation.on(router, `sudo ip route replace ${prefix} via ${neighbour}`),
    why: `The cable cannot be mended from here, so send ${prefix} over ${detour.device} to ${farEnd(detour, router)}.`,
    diagnosis: { component: router, cause: 'network' },
  });
}

/** A link is down: routes are static, so see at both of its ends whether one still points into it. */
export function* routes(situation: Situation): Steps<Symptom[]> {
  if (situation.failing.length === 0) return [];
  const dead = situation.frame.links.filter(({ status }) => status === 'down');
  const widest = dead.toSorted((a, b) => b.capacity - a.capacity).at(0);
  const symptoms: Symptom[] = [];
  for (const router of widest ? [widest.from, widest.to] : []) {
    const table = yield* situation.look(
      situation.on(router, 'ip route'),
      `A link of ${router} is down, so see whether it still routes into it.`,
      ROUTE_CHANGE,
    );
    for (const [, prefix = '', device] of table.matchAll(/^(\S+) via \S+ dev (\S+) .*linkdown/gm)) {
      const link = dead.find((each) => each.device === device);
      if (link)
        symptoms.push({
          seen: `${router} routes ${prefix} over ${device}, which is down`,
          request: 'route round it',
          owner: 'netops',
          suspect: { component: router, cause: 'network' },
          treat: () => routeRound(situation, router, farEnd(link, router), table, prefix),
        });
    }
  }
  return symptoms;
}
