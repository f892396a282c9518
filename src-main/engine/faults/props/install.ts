import { MIB } from '../../text/sizes.ts';
import { directoryName } from '../../world/files/paths.ts';
import { executable } from '../../world/files/programs.ts';
import type { Stage } from '../stage.ts';
import { UNITS } from './paths.ts';

const RUNBOOKS = '/home/user/runbooks';

export function installProgram({ files }: Stage, path: string, name: string): void {
  files.makeDirectories(directoryName(path));
  files.write(path, executable({ name, build: '' }, 9 * MIB), 'truncate', 0o777);
}

/** Installs a daemon with its unit, and starts it. */
export function installDaemon(stage: Stage, unit: string, description: string, path: string, program = unit): void {
  installProgram(stage, path, program);
  stage.files.write(
    `${UNITS}/${unit}.service`,
    `[Unit]\nDescription=${description}\n\n[Service]\nExecStart=${path}\nRestart=on-failure\n\n[Install]\nWantedBy=multi-user.target\n`,
  );
  stage.sh(
    `touch -d '90 days ago' ${path} ${UNITS}/${unit}.service; systemctl daemon-reload; systemctl enable --now ${unit}`,
  );
}

/** Adds a paragraph to the map that players start from. */
export function addToReadme({ files }: Stage, text: string): void {
  files.write('/home/user/README', `\n${text}\n`, 'append');
}

export function addRunbook(stage: Stage, name: string, text: string): void {
  const path = `${RUNBOOKS}/${name}.md`;
  stage.files.makeDirectories(RUNBOOKS);
  stage.files.write(path, text);
  stage.sh(`chown user:user ${RUNBOOKS} ${path}; touch -d '200 days ago' ${path}`);
}
