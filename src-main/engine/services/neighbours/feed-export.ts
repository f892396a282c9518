import { MIB } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { attempt } from '../../world/errno.ts';
import { endProcess } from '../../world/processes.ts';
import { thrashing } from '../../world/resources.ts';
import { filesOf, flagValue, instancesOf, report, type ServiceKind, StartFailure } from '../service.ts';

/** How long a run takes when it has the disk to itself. */
export const EXPORT_SECONDS = 200;
const CATALOGUE_BYTES = 1150 * MIB;

/** A batch job that reads the whole catalogue into memory and writes one file. Runs that overlap share the disk. */
export const feedExport: ServiceKind<{ output: string }, { secondsLeft: number }> = {
  program: 'feed-export',
  load(_, argv) {
    const output = flagValue(argv, '--output');
    if (output === undefined) throw new StartFailure(`usage: ${argv[0]} --output FILE`);
    return { output };
  },
  start({ process }) {
    process.memoryBytes = CATALOGUE_BYTES;
    return { secondsLeft: EXPORT_SECONDS };
  },
  hasFinished: ({ daemon }) => daemon.state.secondsLeft <= 0,
  tick(self, seconds) {
    const { world, host, process, daemon } = self;
    const slowdown = Math.sqrt(thrashing(host));
    process.cpu = 0.6 / slowdown;
    daemon.state.secondsLeft -= seconds / slowdown / instancesOf(feedExport, world, host).length;
    if (daemon.state.secondsLeft > 0) return;
    const { output } = daemon.config;
    const failure = attempt(() => filesOf(self).write(output, `<feed updated="${strftime('%FT%TZ', world.now)}"/>\n`));
    const took = Math.round((world.now - process.startedAt) / 1000);
    report(self, failure ? `cannot write ${output}: ${failure.message}` : `wrote ${output} in ${took}s`);
    endProcess(host, process, { status: failure ? 1 : 0 });
  },
};
