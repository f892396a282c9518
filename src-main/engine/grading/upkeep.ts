import type { Check } from '#shared/scorecard.ts';
import { isFiring, startsAtBoot } from '../faults/signs.ts';
import type { Bytes } from '../text/bytes.ts';
import { MINUTE } from '../text/time.ts';
import { textOf } from '../world/files/content.ts';
import type { Inode } from '../world/files/disk.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { BASTION } from '../world/network/addresses.ts';
import { filter } from '../world/network/firewall.ts';
import { firstHost, type Host, hostNamed, type World } from '../world/world.ts';
import { below } from './survival.ts';

const CRON_TABLES = ['/etc/crontab', '/etc/cron.d', '/var/spool/cron/crontabs'];

/** Fails for services that were set to start at boot at the page, and no longer are. */
export function bootChecks(start: World, world: World): Check[] {
  const disabled = [...world.fleet.services]
    .filter(([, { host, unit }]) => startsAtBoot(start, host, unit) && !startsAtBoot(world, host, unit))
    .map(([name]) => `${name} is disabled`);
  if (disabled.length === 0) return [];
  return [{ expected: 'Every service would come back after a reboot', saw: disabled.join(', '), passed: false }];
}

function takesLogins(world: World): boolean {
  const { firewall, address } = firstHost(world);
  const packet = { protocol: 'tcp', source: BASTION, destination: address, port: 22, interface: 'eth0' } as const;
  return filter(firewall.INPUT, packet, 0) === 'ACCEPT';
}

/** The player's own connection outlives a rule that would keep the next person out. */
export function accessChecks(start: World, world: World): Check[] {
  if (takesLogins(world) || !takesLogins(start)) return [];
  return [
    { expected: 'The next on call can log in', saw: `the firewall keeps ${BASTION} from port 22`, passed: false },
  ];
}

/** Cron's tables, and the programs that they name. */
function scheduleOf(world: World, host: Host): Map<Bytes, Inode> {
  const files = filesAsRoot(world, host);
  const tables = CRON_TABLES.flatMap((top) => below(world, host, top)).filter(([, { kind }]) => kind === 'file');
  const named = tables.flatMap(([, { content }]) => textOf(content).match(/(?<=\s)\/\S+/g) ?? []);
  const programs = named.flatMap((path): [Bytes, Inode][] => {
    const inode = files.peek(path);
    return inode?.kind === 'file' && inode.mode & 0o111 ? [[path, inode]] : [];
  });
  return new Map([...tables, ...programs]);
}

function scheduleChanged(start: World, world: World, host: string): boolean {
  const before = scheduleOf(start, hostNamed(start, host));
  const after = scheduleOf(world, hostNamed(world, host));
  if (before.size !== after.size) return true;
  return [...before].some(([path, was]) => {
    const now = after.get(path);
    return now?.mode !== was.mode || now.size !== was.size || textOf(now.content) !== textOf(was.content);
  });
}

/** How long it takes to see whether the watched jobs still run. Zero if the player left their schedule alone. */
export function jobWatchMs(start: World, world: World): number {
  const atRisk = world.fleet.freshness.filter(({ host }) => scheduleChanged(start, world, host));
  return Math.max(0, ...atRisk.map(({ minutes }) => minutes * MINUTE));
}

export const staleJobs = (world: World): string[] =>
  world.fleet.freshness.filter(({ alert }) => isFiring(world, alert)).map(({ summary }) => summary);

export function jobsCheck(stale: ReadonlySet<string>): Check {
  return {
    expected: 'The scheduled jobs still run',
    saw: [...stale].map((summary) => summary.replace(/^The /, 'the ')).join('; ') || 'all do',
    passed: stale.size === 0,
  };
}
