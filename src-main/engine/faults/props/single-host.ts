import { quoteWord } from '#shared/shell-words.ts';
import { app } from '../../services/app/app.ts';
import type { App } from '../../services/app/state.ts';
import { instancesOf } from '../../services/service.ts';
import { isEnabled } from '../../services/systemd/unit-file.ts';
import { Systemd } from '../../services/systemd/units.ts';
import { MIB } from '../../text/sizes.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { directoryName } from '../../world/files/paths.ts';
import { executable } from '../../world/files/programs.ts';
import type { Unit } from '../../world/units.ts';
import { firstHost, type World } from '../../world/world.ts';
import type { Clue } from '../fault.ts';
import { APP_LOG } from '../signs.ts';
import type { Stage } from '../stage.ts';

export const UNITS = '/etc/systemd/system';
export const COLLEAGUES = ['priya', 'marco', 'ines', 'tomasz', 'yuki'];
export const RELOAD_AND_RESTART = 'sudo systemctl daemon-reload && sudo systemctl restart app';

/** Shell text that writes a file, with its directory. */
export const writing = (path: string, text: string): string =>
  `mkdir -p ${directoryName(path)}; printf %s ${quoteWord(text)} > ${path}`;

/** Shell text that adds a line to the change log. */
export const noting = (change: string): string => `echo "$(date +%FT%TZ)" ${quoteWord(change)} >> ${CHANGE_LOG}`;

/** Shell text that adds a section to the app's settings. */
export const configuring = (section: string): string => `printf '\\n%s\\n' ${quoteWord(section)} >> /etc/app.conf`;

/** Shell text that runs a command as the release pipeline would, with its line in the auth log. */
export const viaSudo = (command: string): string =>
  `logger -p auth.notice -t sudo ${quoteWord(`  deploy : PWD=/home/deploy ; USER=root ; COMMAND=/usr/bin/${command}`)}; ${command}`;

/** The line with which a player overrides one of a unit's settings. */
export const overriding = (unit: string, setting: string): string =>
  `sudo mkdir -p ${UNITS}/${unit}.service.d && printf '[Service]\\n%s\\n' '${setting}' | sudo tee ${UNITS}/${unit}.service.d/override.conf`;

export function installProgram({ files }: Stage, path: string, name: string): void {
  files.makeDirectories(directoryName(path));
  files.write(path, executable({ name, build: '' }, 9 * MIB), 'truncate', 0o777);
}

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
