import { StartFailure } from '../service.ts';
import { readAccessRules, readParameters } from './config.ts';
import { logServer } from './log.ts';
import { parameterNamed, settingOf, withUnit } from './parameters.ts';
import type { Postgres, PostgresConfig } from './state.ts';

function rereadParameters(self: Postgres): PostgresConfig['settings'] {
  const { config, state, argv } = self.daemon;
  const settings = readParameters(self, argv);
  state.pendingRestart = [];
  for (const name of new Set([...config.settings.keys(), ...settings.keys()])) {
    const parameter = parameterNamed(name);
    const [running, wanted] = [settingOf(self, undefined, name), settings.get(name)];
    if (running === (wanted ?? parameter.default)) continue;
    if (parameter.context === 'postmaster') {
      state.pendingRestart.push(name);
      settings.set(name, running);
      logServer(self, `LOG:  parameter "${name}" cannot be changed without restarting the server`);
    } else if (wanted === undefined)
      logServer(self, `LOG:  parameter "${name}" removed from configuration file, reset to default`);
    else logServer(self, `LOG:  parameter "${name}" changed to "${withUnit(parameter, wanted)}"`);
  }
  return settings;
}

/** A file with a mistake in it is left unapplied, and only the log says so. */
function unlessBroken<Part>(self: Postgres, read: () => Part, kept: Part): Part {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof StartFailure)) throw error;
    const message = error.message
      .replace('FATAL:  could not load pg_hba.conf', 'LOG:  pg_hba.conf was not reloaded')
      .replace(/FATAL:(.* contains errors)$/, 'LOG:$1; no changes were applied')
      .replace(/^postgres:/, 'LOG: ');
    logServer(self, message);
    return kept;
  }
}

export function reload(self: Postgres): void {
  const { daemon } = self;
  logServer(self, 'LOG:  received SIGHUP, reloading configuration files');
  const settings = unlessBroken(self, () => rereadParameters(self), daemon.config.settings);
  const access = unlessBroken(self, () => readAccessRules(self, settings), daemon.config.access);
  daemon.config = Object.freeze({ ...daemon.config, settings, access });
  daemon.state.loadedAt = self.world.now;
}
