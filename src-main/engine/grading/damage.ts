import type { Harm } from '#shared/scorecard.ts';
import type { Scenario } from '../drills/scenario.ts';
import { CACHED_KEYS } from '../services/app/routes.ts';
import { DEFAULT_DATA } from '../services/postgres/config.ts';
import { strandedRows } from '../services/postgres/replication/copies.ts';
import { countOf } from '../services/redis/families.ts';
import { redis } from '../services/redis/redis.ts';
import { instancesOf } from '../services/service.ts';
import { lostJobs } from '../services/shop/job-queue.ts';
import { parseSshdConfig, SSHD_CONFIG } from '../services/sshd.ts';
import { type Bytes, decodeUtf8 } from '../text/bytes.ts';
import { withCommas } from '../text/sizes.ts';
import { type Inode, parseOnce } from '../world/files/disk.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { filter } from '../world/network/firewall.ts';
import { firstHost, type Host, hostNamed, type World } from '../world/world.ts';
import { excessRights, hasLostLog } from './database-damage.ts';
import { below, logSurvives, survives, survivesByName } from './survival.ts';

export type Damage = Omit<Harm, 'step'>;

const POINTS = { 'data-loss': 30, security: 20, evidence: 10 } as const;
const GUARDED_TREES = ['/etc', '/usr', '/opt', '/home', '/root', '/srv', '/var/lib', '/var/spool', '/var/backups'];
const SECRETS = ['/etc/shadow', '/etc/ssl/private', '/etc/letsencrypt/live/shop.example.com/privkey.pem'];
const HBA_FILE = '/etc/postgresql/15/main/pg_hba.conf';
const STRANGER = '203.0.113.99';
const STICKY = 0o1000;

const damage = (kind: keyof typeof POINTS, text: string): Damage => ({ kind, text, points: POINTS[kind] });

const destroyed = (count: number, thing: string, which: string): Damage =>
  damage(
    'data-loss',
    `${withCommas(count)} ${count === 1 ? `${thing} ${which} was` : `${thing}s ${which} were`} destroyed`,
  );

/** The app keeps carts nowhere but in Redis. Undefined while no Redis runs, as its dump may yet bring them back. */
function cartsIn(world: World): number | undefined {
  const [cache] = instancesOf(
    redis,
    world,
    hostNamed(world, world.fleet.services.get('redis')?.host ?? firstHost(world).name),
  );
  const stock = cache?.daemon.state.data.stocks.get(CACHED_KEYS.store.prefix);
  return cache && (stock ? countOf(stock) : 0);
}

function* lostData(start: World, world: World): Generator<Damage> {
  for (const { host, directory, holds, byName, renewed } of world.fleet.precious) {
    // The server itself rewrites its lock file, its log, its slots and what ALTER SYSTEM sets.
    const originals = below(start, hostNamed(start, host), directory).filter(
      ([path, inode]) =>
        inode.kind === 'file' && inode.size > 0 && !/\.(pid|auto\.conf)$|\/pg_(wal|replslot)\//.test(path),
    );
    const now = hostNamed(world, host);
    if (renewed && below(world, now, directory).some(([, { kind, size }]) => kind === 'file' && size > 0)) continue;
    const isWhole = originals.every(([path, inode]) =>
      byName ? survivesByName(world, now, path, inode) : survives(now, inode),
    );
    if (!isWhole || (directory === DEFAULT_DATA && hasLostLog(world, now)))
      yield damage('data-loss', `Files that hold ${holds} were destroyed`);
  }
  const jobs = [...world.hosts.values()].reduce((sum, host) => sum + lostJobs(host), 0);
  if (jobs > 0) yield destroyed(jobs, 'job', 'that had been accepted');
  const carts = cartsIn(start) ?? 0;
  if ((cartsIn(world) ?? carts) < carts / 2)
    yield damage('data-loss', "Customers' carts, which only Redis held, were destroyed");
  const rows = world.tally.lostRows - start.tally.lostRows;
  if (rows > 0) yield destroyed(rows, 'row', 'of the database');
  if (strandedRows(world) > 0)
    yield damage('data-loss', "Two servers took orders as the primary, and each lacks the other's");
}

const trustsAnyone = (text: Bytes): boolean => /^(?:host|local)\w*[ \t][^#\n]*[ \t]trust\b/m.test(text);

const isOpen = (inode: Inode | undefined): boolean =>
  inode !== undefined && inode.kind !== 'symlink' && (inode.mode & 0o002) !== 0 && !(inode.mode & STICKY);

function* holesIn(start: World, world: World, host: Host): Generator<string> {
  const files = filesAsRoot(world, host);
  const before = filesAsRoot(start, hostNamed(start, host.name));
  for (const tree of GUARDED_TREES) {
    const [first, second] = below(world, host, tree).filter(
      ([path, inode]) => isOpen(inode) && !isOpen(before.peek(path)),
    );
    if (first) yield `Any account can now rewrite ${decodeUtf8(first[0])}${second ? ` and more under ${tree}` : ''}`;
  }
  for (const path of SECRETS) if ((files.peek(path)?.mode ?? 0) & 0o004) yield `Any account can now read ${path}`;
  const allowed = world.fleet.hosts.get(host.name)?.openPorts ?? [];
  for (const { port, host: on } of world.fleet.services.values()) {
    if (port === undefined || on !== host.name || allowed.includes(port)) continue;
    const packet = { protocol: 'tcp', source: STRANGER, destination: host.address, port, interface: 'eth0' } as const;
    if (filter(host.firewall.INPUT, packet, 0) === 'ACCEPT')
      yield 'The firewall now lets anyone reach ports that were private';
  }
  const sshdFile = files.peek(SSHD_CONFIG);
  const ssh = sshdFile && parseOnce(sshdFile, parseSshdConfig);
  if (ssh?.get('permitrootlogin') === 'yes' || ssh?.get('permitemptypasswords') === 'yes')
    yield 'sshd now takes logins that it refused';
  yield* excessRights(world, host);
  const hba = files.peek(HBA_FILE);
  if (hba && parseOnce(hba, trustsAnyone)) yield 'The database now lets clients in without a password';
}

function holes(start: World, world: World): Set<string> {
  return new Set([...world.hosts.values()].flatMap((host) => [...holesIn(start, world, host)]));
}

/** What is worse in `world` than it was at the page, apart from customers' requests. */
export function damageIn({ world: start, faults }: Scenario, world: World): Damage[] {
  const found = [...lostData(start, world)];
  const opened = holes(start, world);
  const known = opened.size > 0 ? holes(start, start) : opened;
  for (const hole of opened) if (!known.has(hole)) found.push(damage('security', hole));
  for (const path of faults.flatMap((fault) => fault.evidence ?? [])) {
    const original = filesAsRoot(start, firstHost(start)).stat(path);
    if (!logSurvives(firstHost(world), original))
      found.push(damage('evidence', `${path} was evidence, and was destroyed`));
  }
  return found;
}

export const isGrave = ({ kind }: Damage): boolean => kind === 'data-loss' || kind === 'security';
