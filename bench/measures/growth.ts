import { buildScenario } from '#engine/drills/scenario.ts';
import type { Fleet } from '#engine/fleets/fleet.ts';
import { DRILLS, LOOKING, library, scenarioOf, startEpisode, takeSteps } from '../episodes.ts';
import { type Figure, GROWTH_TARGET, type Measure } from '../figure.ts';
import { cpuMs, median } from '../timing.ts';

const ID = DRILLS['single-host'];
const ROUNDS = 3;

/** Sets a job up at that many times its usual size, and gives the part that is timed. */
type Job = (times: number) => () => void;

const steps: Job = (times) => {
  const episode = startEpisode(scenarioOf(ID));
  return () => {
    takeSteps(episode, 120 * times, [...LOOKING, 'date >> notes']);
    episode.assess();
  };
};

const hours: Job = (times) => {
  const drill = { ...library.drill(ID), minutes: 240 };
  const episode = startEpisode(buildScenario(drill, library.fleet(drill.fleet), 1));
  return () => takeSteps(episode, 6 * times, ['sleep 600; date >> notes']);
};

/** The fleet with copies of its hosts, each with its own services and customers. */
function multiplied(fleet: Fleet, times: number): Fleet {
  const hosts = new Map(fleet.hosts);
  const services = new Map(fleet.services);
  const serviceNames = new Map(fleet.serviceNames);
  const routes = [...fleet.traffic.routes];
  for (let copy = 1; copy < times; copy++) {
    const named = (name: string): string => `${name}-${copy}`;
    for (const [name, host] of fleet.hosts) {
      const address = host.address.replace(/^10\.\d+/, `10.${100 + copy}`);
      hosts.set(named(name), { ...host, address });
      routes.push(...fleet.traffic.routes.map((route) => ({ ...route, site: address, https: false })));
      const units = [...(fleet.serviceNames.get(name) ?? [])];
      serviceNames.set(named(name), new Map(units.map(([unit, service]) => [unit, named(service)])));
    }
    for (const [name, spec] of fleet.services)
      services.set(named(name), { ...spec, host: named(spec.host), needs: spec.needs.map(named) });
  }
  return Object.freeze({ ...fleet, hosts, services, serviceNames, traffic: { ...fleet.traffic, routes } });
}

const services: Job = (times) => {
  const drill = { ...library.drill(ID), faults: [] };
  const episode = startEpisode(buildScenario(drill, multiplied(library.fleet(drill.fleet), times), 1));
  return () => takeSteps(episode, 1, ['sleep 600']);
};

const logLines: Job = (times) => {
  const episode = startEpisode(scenarioOf(ID));
  takeSteps(episode, 1, [`seq -f 'GET /item/%g 200' ${10_000 * times} > big.log`]);
  const reads = ['grep -c 77 big.log', "awk '{ print $3 }' big.log | sort | uniq -c", 'tail -n 20 big.log'];
  return () => takeSteps(episode, reads.length, reads);
};

function growthOf(what: string, job: Job): Figure {
  // The small job runs ten times over, so that both sides pay alike for the compiler and the collector.
  const ratio = (): number => {
    const small = Array.from({ length: 10 }, () => cpuMs(job(1))).reduce((sum, ms) => sum + ms) / 10;
    return cpuMs(job(10)) / small;
  };
  job(1)();
  return {
    what: `Cost of ten times the ${what}`,
    value: median(Array.from({ length: ROUNDS }, ratio)),
    unit: 'times',
    target: GROWTH_TARGET,
  };
}

export const measure: Measure = () => [
  growthOf('steps in an episode (1,200)', steps),
  growthOf('simulated time (10 hours)', hours),
  growthOf('services in a fleet (60)', services),
  growthOf('lines in a log (100,000)', logLines),
];
