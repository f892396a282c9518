import { app } from '../../services/app/app.ts';
import type { App } from '../../services/app/state.ts';
import { instancesOf } from '../../services/service.ts';
import { isEnabled } from '../../services/systemd/unit-file.ts';
import { Systemd } from '../../services/systemd/units.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import type { Unit } from '../../world/units.ts';
import { firstHost, type World } from '../../world/world.ts';
import type { Clue } from '../fault.ts';
import { APP_LOG } from './paths.ts';

export const COLLEAGUES = ['priya', 'marco', 'ines', 'tomasz', 'yuki'];

export const runningApp = (world: World): App | undefined => instancesOf(app, world, firstHost(world))[0];

/** A unit with the settings that it would have after a reboot, if it would start then. */
export function unitAtBoot(world: World, name: string): Unit | undefined {
  const host = firstHost(world);
  const systemd = new Systemd(world, host);
  const unit = systemd.unit(name);
  if (typeof unit !== 'object' || !isEnabled(filesAsRoot(world, host), name)) return undefined;
  const definition = systemd.definitionOnDisk(unit);
  return definition && { ...unit, definition };
}

/** The first look when some of the app's routes fail. */
export const appComplains = (finding: string, line: RegExp): Clue => ({
  command: `grep ERROR ${APP_LOG} | tail -n 4`,
  why: 'The app answers with errors, so its log says what it could not do.',
  finding,
  hint: 'Start where the errors are made: what does the app itself complain of?',
  sources: [APP_LOG],
  line,
});
