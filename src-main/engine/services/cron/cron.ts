import { PROCESSES_PER_HOST } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { MINUTE } from '../../text/time.ts';
import { Accounts, loginEnvironment } from '../../world/accounts.ts';
import { parseOnce } from '../../world/files/disk.ts';
import { baseName } from '../../world/files/paths.ts';
import { addProcess } from '../../world/processes.ts';
import { filesOf, type Placed, report, type ServiceKind } from '../service.ts';
import { type CronEntry, type Crontab, isDue, parseCrontab, USER_CRONTABS } from './crontab.ts';

/** Each job has a work budget of its own, so their number needs a bound too. */
const JOBS_PER_MINUTE = 20;

const parseSystemTable = (text: Bytes): Crontab => parseCrontab(text, true);
const parseUserTable = (text: Bytes): Crontab => parseCrontab(text, false);

/** Debian's cron reads its tables again whenever they change, and skips a whole table that has a mistake. */
function entriesOnDisk(placed: Placed): CronEntry[] {
  const files = filesOf(placed);
  const inside = (directory: Bytes): Bytes[] => {
    const names = files.peek(directory)?.kind === 'directory' ? files.list(directory) : [];
    return names.filter((name) => /^[\w-]+$/.test(name)).map((name) => `${directory}/${name}`);
  };
  return ['/etc/crontab', ...inside('/etc/cron.d'), ...inside(USER_CRONTABS)].flatMap((path) => {
    const inode = files.peek(path);
    if (inode?.kind !== 'file') return [];
    const { entries, errors } = parseOnce(inode, path.startsWith(USER_CRONTABS) ? parseUserTable : parseSystemTable);
    const [error] = errors;
    if (!error) return entries.map((entry) => ({ ...entry, user: entry.user ?? baseName(path) }));
    const isNew = inode.modifiedAt >= placed.world.now - MINUTE;
    if (isNew) report(placed, `Error: ${error.message}; while reading ${path}`, { facility: 'cron', priority: 'err' });
    return [];
  });
}

function runEntry(placed: Placed, entry: CronEntry): void {
  const { world, host } = placed;
  const accounts = new Accounts(world, host);
  const user = accounts.user(entry.user ?? '');
  if (!user || host.processes.size >= PROCESSES_PER_HOST) return;
  const env = new Map([...loginEnvironment(user), ['SHELL', '/bin/sh'], ['PATH', '/usr/bin:/bin'], ...entry.env]);
  const own = { ...accounts.credentials(user), cwd: user.home, env: Object.freeze(env) };
  const { pid } = addProcess(world, host, placed.process, { role: 'task', name: 'sh', ...own });
  report(placed, `(${user.name}) CMD (${entry.command})`, { tag: 'CRON', facility: 'cron', pid });
  host.launches.push({ pid, argv: [env.get('SHELL') ?? '/bin/sh', '-c', entry.command], journalAs: null });
}

export const cron: ServiceKind<null, null> = {
  program: 'cron',
  load: () => null,
  start(placed) {
    report(placed, '(CRON) INFO (pidfile fd = 3)', { facility: 'cron' });
    return null;
  },
  tick(self) {
    const { now, tickedAt } = self.world;
    const minute = now - (now % MINUTE);
    if (minute <= tickedAt) return;
    const due = entriesOnDisk(self).filter((entry) => isDue(entry, minute));
    for (const entry of due.slice(0, JOBS_PER_MINUTE)) runEntry(self, entry);
  },
};
