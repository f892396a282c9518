import { LimitError } from '../../errors.ts';
import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { SECOND } from '../../text/time.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { joinPath } from '../../world/files/paths.ts';
import { filesOf } from '../service.ts';
import { dumpOf } from './dump.ts';
import { log, logServer, type Redis } from './state.ts';

const RETRY_MS = 5 * SECOND;

/** Writes a new file and renames it, so a save needs room for a second copy and a failure keeps the old one. */
function writeDump(self: Redis, pid: number): Bytes | undefined {
  const { config, state } = self.daemon;
  const files = filesOf(self);
  const name = `temp-${pid}.rdb`;
  const path = joinPath(config.dir, name);
  let doing = `Failed opening the temp RDB file ${name} (in server root dir ${config.dir}) for saving`;
  try {
    files.write(path, '');
    doing = 'Write error saving DB on disk';
    files.write(path, dumpOf(state.data, self.world.now));
    files.chmod(path, 0o660);
    doing = `Error moving temp DB file ${name} on the final destination ${config.dbfilename} (in server root dir ${config.dir})`;
    files.rename(path, joinPath(config.dir, config.dbfilename));
    return undefined;
  } catch (error) {
    if (!(error instanceof SystemError || error instanceof LimitError)) throw error;
    attempt(() => files.unlink(path));
    return `${doing}: ${error.message}`;
  }
}

/** Says whether it worked. */
export function save(self: Redis, child?: number): boolean {
  const { config, state } = self.daemon;
  const failure = writeDump(self, child ?? self.process.pid);
  logServer(self, config, failure ? `# ${failure}` : '* DB saved on disk', child);
  if (failure) return false;
  state.unsavedChanges = 0;
  state.savedAt = self.world.now;
  state.saveFailedAt = null;
  state.stats.saves++;
  return true;
}

export function saveInBackground(self: Redis): void {
  const child = self.host.nextPid++;
  log(self, `* Background saving started by pid ${child}`);
  const saved = save(self, child);
  if (!saved) self.daemon.state.saveFailedAt = self.world.now;
  log(self, saved ? '* Background saving terminated with success' : '# Background saving error');
}

const savePointsIn = memoized((setting) => {
  const numbers = setting.split(' ').map(Number);
  return numbers.flatMap((seconds, index) => (index % 2 === 0 ? { seconds, changes: numbers[index + 1] ?? 0 } : []));
});

export function saveIfDue(self: Redis): void {
  const { config, state } = self.daemon;
  const { now } = self.world;
  if (config.save === '' || (state.saveFailedAt !== null && now - state.saveFailedAt <= RETRY_MS)) return;
  for (const { seconds, changes } of savePointsIn(config.save)) {
    if (state.unsavedChanges < changes || now - state.savedAt <= seconds * SECOND) continue;
    log(self, `* ${changes} changes in ${seconds} seconds. Saving...`);
    saveInBackground(self);
    return;
  }
}

/** Says whether the server may exit. It refuses to when that would lose data that it was meant to save. */
export function prepareToExit(self: Redis, saves = self.daemon.config.save !== '', isForced = false): boolean {
  log(self, '# User requested shutdown...');
  if (saves) log(self, '* Saving the final RDB snapshot before exiting.');
  const mayExit = !saves || save(self) || isForced;
  log(self, mayExit ? '# Redis is now ready to exit, bye bye...' : "# Error trying to save the DB, can't exit.");
  return mayExit;
}
