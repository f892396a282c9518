import { quoteWord } from '#shared/shell-words.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { directoryName } from '../../world/files/paths.ts';
import { APP_CONFIG, UNITS } from './paths.ts';

export const RELOAD_AND_RESTART = 'sudo systemctl daemon-reload && sudo systemctl restart app';

/** Shell text that writes a file, with its directory. */
export const writing = (path: string, text: string): string =>
  `mkdir -p ${directoryName(path)}; printf %s ${quoteWord(text)} > ${path}`;

/** Shell text that adds a line to the change log. */
export const noting = (change: string): string => `echo "$(date +%FT%TZ)" ${quoteWord(change)} >> ${CHANGE_LOG}`;

/** Shell text that adds a section to the app's settings. */
export const configuring = (section: string): string => `printf '\\n%s\\n' ${quoteWord(section)} >> ${APP_CONFIG}`;

/** Shell text that runs a command as the release pipeline would, with its line in the auth log. */
export const viaSudo = (command: string): string =>
  `logger -p auth.notice -t sudo ${quoteWord(`  deploy : PWD=/home/deploy ; USER=root ; COMMAND=/usr/bin/${command}`)}; ${command}`;

/** The line with which a player overrides one of a unit's settings. */
export const overriding = (unit: string, setting: string): string =>
  `sudo mkdir -p ${UNITS}/${unit}.service.d && printf '[Service]\\n%s\\n' '${setting}' | sudo tee ${UNITS}/${unit}.service.d/override.conf`;

export const on = (host: string, command: string): string => `ssh ${host} ${quoteWord(command)}`;
