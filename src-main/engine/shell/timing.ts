import type { Run } from '../kernel/run.ts';
import { MINUTE, SECOND } from '../text/time.ts';
import type { Shell } from './shell.ts';

const USUAL_FORMAT = '\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS';
const POSIX_FORMAT = 'real %2R\nuser %2U\nsys %2S';

/** The `time` keyword. Commands take no simulated processor time, so only what they wait for shows. */
export function* timed(shell: Shell, run: Run, posix: boolean): Run {
  const { world } = shell.proc;
  const startedAt = world.now;
  const status = yield* run;
  const format = posix ? POSIX_FORMAT : (shell.variables.text('TIMEFORMAT') ?? USUAL_FORMAT);
  const report = format.replace(/%%|%(\d?)(l?)([RUSP])/g, (_, places: string, long: string, figure?: string) => {
    if (!figure) return '%';
    const ms = figure === 'R' ? world.now - startedAt : 0;
    const seconds = ((long ? ms % MINUTE : ms) / SECOND).toFixed(Math.min(Number(places || 3), 3));
    return long ? `${Math.floor(ms / MINUTE)}m${seconds}s` : seconds;
  });
  if (report !== '') shell.proc.printError(`${report}\n`);
  return status;
}
