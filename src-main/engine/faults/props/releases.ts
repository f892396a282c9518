import { FLAGS_FILE } from '../../services/app/flags.ts';
import { APP_PROGRAM, appsIn } from '../../services/app/peers.ts';
import type { App } from '../../services/app/state.ts';
import { MIB } from '../../text/sizes.ts';
import { baseName } from '../../world/files/paths.ts';
import { executable } from '../../world/files/programs.ts';
import type { Build, World } from '../../world/world.ts';
import type { Repair } from '../fault.ts';
import { unlessFlawed } from '../fault.ts';
import type { Stage } from '../stage.ts';
import { logChange } from './changes.ts';
import { APP_CONFIG } from './paths.ts';
import { configuring } from './shell-text.ts';
import { COLLEAGUES, WEB_HOSTS, webStages } from './web-tier.ts';

const RELEASES = '/opt/app/releases';

export const releasesOnDisk = (stage: Stage): string[] => stage.on(WEB_HOSTS[0]).files.list(RELEASES);

export const linkedRelease = (stage: Stage): string => baseName(stage.files.locate('/opt/app/current').path);

/** Gives a build more traits, and keeps those that another fault gave it. */
export function alterBuild({ builds }: World, version: string, traits: Build): void {
  const known = builds.get(version);
  builds.set(version, { ...known, ...traits, bugs: [...(known?.bugs ?? []), ...(traits.bugs ?? [])] });
}

export function unpackRelease(stage: Stage, version: string, notes: readonly string[]): void {
  for (const { files } of webStages(stage)) {
    const program = executable({ name: APP_PROGRAM, build: version }, 39 * MIB);
    files.makeDirectories(`${RELEASES}/${version}/bin`);
    files.write(`${RELEASES}/${version}/bin/app`, program, 'truncate', 0o777);
    files.write(`${RELEASES}/${version}/CHANGES`, `${notes.join('\n')}\n`);
  }
}

/** A colleague deploys a release as the `deploy` command would. The host `notRestarted` only gets the link. */
export function rollOut(stage: Stage, version: string, hosts: readonly string[] = WEB_HOSTS, notRestarted = ''): void {
  const author = stage.dice.pick(COLLEAGUES);
  for (const there of webStages(stage, hosts)) {
    logChange(there, stage.world.now, `deploy ${version} (was ${linkedRelease(there)}) by ${author}`);
    there.sh(`ln -sfn releases/${version} /opt/app/current`);
    if (there.host.name !== notRestarted) there.sh('systemctl restart app');
  }
}

export function addFlag(stage: Stage, name: string, value: string, about: string): void {
  for (const { files } of webStages(stage)) files.write(FLAGS_FILE, `${name} = ${value}  # ${about}\n`, 'append');
}

/** Adds a section to every app's settings, and restarts them in turn. */
export function configureApps(stage: Stage, section: string): void {
  for (const there of webStages(stage))
    there.sh(`${configuring(section)}; touch -d '20 days ago' ${APP_CONFIG}; systemctl restart app`);
}

/** The cause is gone once every server runs the app, and `flawOf` finds nothing wrong with any. */
export function onEveryApp(goal: string, flawOf: (app: App) => string | undefined): Repair {
  return unlessFlawed(goal, (world) => {
    const apps = appsIn(world);
    const idle = WEB_HOSTS.find((name) => !apps.some(({ host }) => host.name === name));
    return idle ? `${idle} does not run the app` : apps.map(flawOf).find((flaw) => flaw !== undefined);
  });
}
