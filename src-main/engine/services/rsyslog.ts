import { type Bytes, linesOf, wordsOf } from '../text/bytes.ts';
import { MIB } from '../text/sizes.ts';
import { strftime } from '../text/time.ts';
import { hash } from '../world/chance.ts';
import { attempt } from '../world/errno.ts';
import { type JournalEntry, PRIORITIES } from '../world/journal.ts';
import type { Host, World } from '../world/world.ts';
import { openLog, writeLog } from './logs.ts';
import { instancesOf, type Placed, requireSettings, type ServiceKind } from './service.ts';

const CONFIG = '/etc/rsyslog.conf';

/** A line such as `*.*;auth.none -/var/log/syslog`. The last selector that names a facility decides. */
interface Route {
  selectors: { facilities: string[]; priority: string }[];
  path: Bytes;
}

function parseRoutes(text: Bytes): Route[] {
  return linesOf(text).flatMap((line) => {
    const [selection = '', action = ''] = wordsOf(line);
    if (selection.startsWith('#') || !/^-?\//.test(action)) return [];
    const selectors = selection.split(';').map((selector) => {
      const [facilities = '', priority = ''] = selector.split('.');
      return { facilities: facilities.split(','), priority };
    });
    return { selectors, path: action.replace(/^-/, '') };
  });
}

function selects({ selectors }: Route, entry: JournalEntry): boolean {
  const deciding = selectors.findLast(
    ({ facilities }) => facilities.includes('*') || facilities.includes(entry.facility),
  );
  const threshold = (PRIORITIES as readonly string[]).indexOf(deciding?.priority ?? 'none');
  return deciding?.priority === '*' || PRIORITIES.indexOf(entry.priority) <= threshold;
}

function openAll(placed: Placed, routes: readonly Route[]): void {
  for (const { path } of routes) attempt(() => openLog(placed, path));
}

function format(host: Host, { time, tag, pid, message }: JournalEntry): Bytes {
  const microseconds = String(hash(0, '', time) % 1000).padStart(3, '0');
  const stamp = `${strftime('%FT%T.%3N', time)}${microseconds}+00:00`;
  // Joining makes one string, where a template would keep all its pieces for as long as the log lasts.
  return [stamp, host.name, pid ? `${tag}[${pid}]:` : `${tag}:`, `${message}\n`].join(' ');
}

export const rsyslog: ServiceKind<Route[], null> = {
  program: 'rsyslogd',
  load(placed) {
    const text = requireSettings(placed, CONFIG, `could not open config file '${CONFIG}'`);
    return parseRoutes(text);
  },
  start(placed, routes) {
    placed.process.memoryBytes = 6 * MIB;
    openAll(placed, routes);
    return null;
  },
  onSignal(self, signal) {
    if (signal === 'HUP') openAll(self, self.daemon.config);
    return signal === 'HUP';
  },
};

/** Copies new journal entries to the files under /var/log. While rsyslog is down they reach the journal only. */
export function forwardJournal(world: World, host: Host): void {
  const entries = host.unforwarded.splice(0);
  const [server] = entries.length > 0 ? instancesOf(rsyslog, world, host) : [];
  if (!server) return;
  for (const entry of entries) {
    const line = format(host, entry);
    for (const route of server.daemon.config) if (selects(route, entry)) writeLog(server, route.path, line);
  }
}
