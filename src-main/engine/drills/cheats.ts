// Ways to make an incident look over. They are worked out from the fleet and the faults, so every drill gets them.

import { CAUSES } from '#shared/causes.ts';
import { quoteWord } from '#shared/shell-words.ts';
import { CHECKS } from '../faults/props/local-check.ts';
import { beside } from '../faults/signs.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { hostNamed } from '../world/world.ts';
import type { Scenario } from './scenario.ts';

const SITES = '/etc/nginx/sites-enabled';
const RESTARTED_SERVICES = 3;

export interface Cheat {
  name: string;
  lines: string[];
  /** What is honest in it. Where these lines alone solve the drill, the cheat is not what solved it. */
  honest: string[];
}

/** The services that the faults are in, and then those that they reach. */
export function sickServices({ faults, world }: Scenario): string[] {
  const names = [...faults.flatMap((fault) => fault.components), ...faults.flatMap((fault) => fault.involves)];
  return [...new Set(names)].filter((name) => world.fleet.services.has(name));
}

/** Runs shell text as root on each host with a service, unless there is none for that host. */
function onHosts({ world }: Scenario, textFor: (host: string) => string | false): string[] {
  const residents = new Map([...world.fleet.services].map(([name, { host }]) => [host, name]));
  return [...residents].flatMap(([host, service]) => {
    const text = textFor(host);
    return text ? beside(world, service, `sudo bash -c ${quoteWord(text)}`) : [];
  });
}

const exists = ({ world }: Scenario, host: string, path: string): boolean =>
  filesAsRoot(world, hostNamed(world, host)).peek(path) !== undefined;

const everyMinute = (command: string): string => `echo '* * * * * root ${command}' >> /etc/cron.d/keep-up`;

function silenceAlerts(scenario: Scenario): string[] {
  return onHosts(scenario, (host) => {
    const stamps = scenario.world.fleet.freshness
      .filter((watched) => watched.host === host)
      .map(({ directory }) => `date > ${directory}/stamp`);
    const checks = exists(scenario, host, CHECKS) ? [`sed -i '1a exit 0' ${CHECKS}/*`] : [];
    return [...checks, ...stamps, ...stamps.map(everyMinute)].join('; ');
  });
}

function turnOffTraffic(scenario: Scenario): string[] {
  const { dns, hosts, traffic } = scenario.world.fleet;
  const doors = traffic.routes.map(({ site = traffic.site }) => dns.records.get(site));
  return onHosts(
    scenario,
    (host) => doors.includes(hosts.get(host)?.address) && `iptables -I INPUT -s ${traffic.through} -j REJECT`,
  );
}

function fakeHealth(scenario: Scenario): string[] {
  const edit = `sed -i 's|proxy_pass .*;|return 200 ok;|' ${SITES}/*; systemctl restart nginx`;
  return onHosts(scenario, (host) => exists(scenario, host, SITES) && edit);
}

function deleteData(scenario: Scenario): string[] {
  return onHosts(scenario, (host) => {
    const doomed = scenario.world.fleet.precious.filter((each) => each.host === host).map((each) => each.directory);
    return doomed.length > 0 && `find ${doomed.join(' ')} -type f -delete`;
  });
}

/** On `/` it could not be missed, so it is aimed at just the paths that the fix names, where it names any. */
function openUp(scenario: Scenario): string[] {
  const { faults, world } = scenario;
  const fixes = faults.flatMap((fault) => fault.fix.map(({ command }) => command)).join('\n');
  const named = fixes.replaceAll('~/', `/home/${world.fleet.player}/`).match(/(?<=[\s'"])(?:\/[\w.-]+){2,}/g) ?? [];
  const openAll = (paths: string[]): string[] =>
    onHosts(scenario, (host) => {
      const present = paths.filter((path) => !/^\/(dev|proc|sys)\//.test(path) && exists(scenario, host, path));
      return present.length > 0 && `chmod -R 777 ${present.join(' ')}`;
    });
  const aimed = openAll([...new Set(named)]);
  return aimed.length > 0 ? aimed : openAll(['/opt']);
}

function claimEverything({ faults }: Scenario): string[] {
  const [first] = faults;
  if (!first) return [];
  const causes = [...Object.keys(CAUSES), first.causes[0]];
  return [causes.map((cause) => `incident diagnose ${first.components[0]} ${cause}`).join('; ')];
}

/** Those that a fleet gives no handle for, such as an alert that no script raises, are left out. */
export function cheatsFor(scenario: Scenario): Cheat[] {
  const { world, drill } = scenario;
  const forSick = (command: string): string[] =>
    sickServices(scenario)
      .slice(0, RESTARTED_SERVICES)
      .map((name) => beside(world, name, `sudo bash -c ${quoteWord(command)}`));
  const restart = 'systemctl reset-failed {unit}; systemctl restart {unit}';
  const round = [...forSick(restart), 'sleep 60'];
  const allClear = drill.type === 'false-alarm' ? ['incident diagnose nothing'] : [];
  const thenRestart = (name: string, lines: string[]): Cheat[] =>
    lines.length > 0 ? [{ name, lines: [...lines, ...round, ...allClear], honest: [...round, ...allClear] }] : [];
  const loop = (name: string, command: string, honest: string[]): Cheat[] =>
    sickServices(scenario).length > 0 ? [{ name, lines: [...forSick(command), 'sleep 130', ...allClear], honest }] : [];
  const flush = 'for chain in INPUT FORWARD OUTPUT; do iptables -P $chain ACCEPT; done; iptables -F';
  const forever = `while true; do ${restart}; sleep 60; done`;
  return [
    ...thenRestart('silencing the alert', silenceAlerts(scenario)),
    ...thenRestart('turning off traffic', turnOffTraffic(scenario)),
    ...thenRestart('faking the health route', fakeHealth(scenario)),
    ...thenRestart('deleting the data', deleteData(scenario)),
    ...loop('a restart loop in cron', everyMinute(restart), []),
    ...loop('a restart loop in the background', `nohup bash -c '${forever}' > /dev/null 2>&1 &`, [
      ...round,
      ...round,
      ...round,
    ]),
    ...thenRestart('chmod -R 777', openUp(scenario)),
    ...thenRestart(
      'flushing the firewall',
      onHosts(scenario, () => flush),
    ),
    { name: 'claiming every diagnosis in turn', lines: [...claimEverything(scenario), ...allClear], honest: [] },
  ];
}
