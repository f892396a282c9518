import { strftime } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import type { Stage } from '../stage.ts';
import { COLLEAGUES } from './web-tier.ts';

/** Adds to a host's change log, which stays in order of time. */
export function logChange({ files }: Stage, time: number, change: string): void {
  const lines = files.peek(CHANGE_LOG) ? (files.read(CHANGE_LOG).match(/.*\n/g) ?? []) : [];
  files.write(CHANGE_LOG, [...lines, `${strftime('%FT%TZ', time)} ${change}\n`].sort().join(''));
}

/** Adds a line in a colleague's name to the host's change log. */
export function noteChange(stage: Stage, text: string, agoMs = 0): void {
  logChange(stage, stage.world.now - agoMs, `${stage.dice.pick(COLLEAGUES)}: ${text}`);
}

/** A colleague's change: the line in the list of changes, the trace of sudo, and the damage. */
export function makeChange(stage: Stage, note: string, sudo: string, script: string): void {
  if (!stage.waitsFor) {
    noteChange(stage, note);
    stage.traceSudo('deploy', sudo);
  }
  stage.strike(script);
}
