import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Cluster, SEGMENT_BYTES, segmentOf } from '../../services/postgres/cluster.ts';
import { CONTROL_FILE } from '../../services/postgres/replication/copies.ts';
import { segmentName } from '../../services/postgres/wal.ts';
import { lsnText } from '../../sql/values.ts';
import { strftime } from '../../text/time.ts';
import { attempt } from '../../world/errno.ts';
import { must } from '../operands.ts';

const SEGMENT_NAME = /^[0-9A-F]{24}$/;
const TIMELINE_DIGITS = 8;
const LABEL_WIDTH = 38;

function stateOf({ recovery }: Cluster, isOpen: boolean): string {
  if (recovery) return isOpen ? 'in archive recovery' : 'shut down in recovery';
  return isOpen ? 'in production' : 'shut down';
}

export const pgControlData = defineCommand({
  name: 'pg_controldata',
  summary: "show a PostgreSQL data directory's last checkpoint",
  usage: '[-D] DATADIR',
  notes: 'It prints only the lines about the state, the checkpoint and the log.',
  options: { directory: { flags: '-D --pgdata', value: 'DATADIR', help: 'the data directory' } },
  *run(proc, { options, operands }): Run {
    const given = options.directory ?? operands[0] ?? proc.env.get('PGDATA');
    if (!given) throw new CommandError('error: no data directory specified');
    const control = `${given}/${CONTROL_FILE}`;
    must(`error: could not open file "${control}" for reading`, () => proc.files.content(control));
    const cluster = proc.host.stores.get(proc.files.locate(given).path) as Cluster | undefined;
    if (!cluster?.wal.isOnDisk) throw new NotSimulated('the control file of this directory');
    const { redoLsn, timeline, checkpointAt } = cluster.wal;
    const facts = {
      'Database cluster state': stateOf(cluster, proc.files.peek(`${given}/postmaster.pid`) !== undefined),
      "Latest checkpoint's REDO location": lsnText(redoLsn),
      "Latest checkpoint's REDO WAL file": segmentName(segmentOf(redoLsn)),
      "Latest checkpoint's TimeLineID": timeline,
      'Time of latest checkpoint': strftime('%a %b %e %T %Y', checkpointAt),
      'Bytes per WAL segment': SEGMENT_BYTES,
    };
    for (const [label, value] of Object.entries(facts)) proc.print(`${`${label}:`.padEnd(LABEL_WIDTH)}${value}\n`);
    return 0;
  },
});

export const pgArchiveCleanup = defineCommand({
  name: 'pg_archivecleanup',
  summary: "remove the files of PostgreSQL's log that come before a given one",
  usage: '[-d] [-n] DIRECTORY OLDEST_KEPT_FILE',
  options: {
    debug: { flags: '-d', help: 'say what is removed' },
    dryRun: { flags: '-n', help: 'only print what would be removed' },
  },
  notSimulated: '-x',
  *run(proc, { options, operands: [directory, kept, more] }): Run {
    if (!directory || !kept || more)
      throw new CommandError('error: must specify archive location and oldest kept WAL file', 2);
    if (!SEGMENT_NAME.test(kept)) throw new CommandError('error: invalid file name argument', 2);
    const names = must(`error: could not open archive location "${directory}"`, () => proc.files.list(directory));
    for (const name of names) {
      if (!SEGMENT_NAME.test(name) || name.slice(TIMELINE_DIGITS) >= kept.slice(TIMELINE_DIGITS)) continue;
      const path = `${directory}/${name}`;
      if (options.dryRun) proc.print(`${path}\n`);
      else if (options.debug) proc.printError(`pg_archivecleanup: removing file "${path}"\n`);
      const failure = !options.dryRun && attempt(() => proc.files.unlink(path));
      if (failure) throw new CommandError(`error: could not remove file "${path}": ${failure.message}`);
    }
    return 0;
  },
});
