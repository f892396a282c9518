import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { SEGMENT_BYTES, segmentOf } from '../../services/postgres/cluster.ts';
import { autoConfigIn } from '../../services/postgres/config.ts';
import { settingOf } from '../../services/postgres/parameters.ts';
import { CONTROL_FILE, shelveBackup } from '../../services/postgres/replication/copies.ts';
import { STREAM_BYTES_PER_SECOND } from '../../services/postgres/replication/receiver.ts';
import { createSlot, freeSlot } from '../../services/postgres/replication/slots.ts';
import { STANDBY_SIGNAL } from '../../services/postgres/replication/standby.ts';
import { startSending } from '../../services/postgres/sessions.ts';
import { clusterOf, type Postgres, REPLICATION } from '../../services/postgres/state.ts';
import { checkpoint, segmentPath } from '../../services/postgres/wal.ts';
import { filesOf } from '../../services/service.ts';
import { SqlError } from '../../sql/model.ts';
import { lsnText } from '../../sql/values.ts';
import type { Bytes } from '../../text/bytes.ts';
import { KIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import { Dice } from '../../world/chance.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { filler } from '../../world/files/content.ts';
import type { Inode } from '../../world/files/disk.ts';
import { NOISE } from '../../world/files/gzip.ts';
import type { Connection } from './psql/connection.ts';
import { ConnectionFailure, dial } from './psql/dial.ts';
import { CONNECTION_OPTIONS, PASSWORD_OPTIONS, storedPassword, targetOf } from './psql/target.ts';

const OPTIONS = {
  directory: { flags: '-D --pgdata', value: 'DIRECTORY', help: 'where to put the copy; it must be empty or missing' },
  ...CONNECTION_OPTIONS,
  ...PASSWORD_OPTIONS,
  askPassword: { flags: '-W --password', help: 'ask for a password if the server wants one, which is the default' },
  standby: { flags: '-R --write-recovery-conf', help: 'make the copy start as a standby of this server' },
  checkpoint: { flags: '-c --checkpoint', value: 'fast|spread', help: 'force the first checkpoint, or wait for it' },
  slot: { flags: '-S --slot', value: 'NAME', help: 'the replication slot to use, now and afterwards' },
  createSlot: { flags: '-C --create-slot', help: 'create that slot' },
  format: { flags: '-F --format', value: 'FORMAT', help: 'only p, plain' },
  walMethod: { flags: '-X --wal-method', value: 'METHOD', help: 'only stream' },
  progress: { flags: '-P --progress', help: 'report progress' },
  verbose: { flags: '-v --verbose', help: 'say what is being done' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

const LEFT_OUT = /^\/(postmaster\.pid|pg_wal\/.|pg_replslot\/.)/;
const REPORTS = 8;
const CONTROL_BYTES = 8 * KIB;

const failure = (message: Bytes): CommandError => new CommandError(`error: ${message}`);

/** What a backup holds, by path within the data directory, with each directory before what is in it. */
function contentsOf(server: Postgres): [Bytes, Inode][] {
  const top = filesOf(server).peek(server.daemon.config.dataDirectory);
  const found: [Bytes, Inode][] = top ? [['', top]] : [];
  for (const [path, { entries }] of found) {
    entries?.forEach((number, name) => {
      const inode = server.host.disk.inodes.get(number);
      if (inode && !LEFT_OUT.test(`${path}/${name}`)) found.push([`${path}/${name}`, inode]);
    });
  }
  return found.slice(1);
}

function prepareDirectory({ files }: Proc, directory: Bytes): void {
  const isNew = !files.peek(directory);
  const names = attempt(() => {
    files.makeDirectories(directory);
    if (isNew) files.chmod(directory, 0o700);
    return files.list(directory);
  });
  if (names instanceof SystemError) throw failure(`could not create directory "${directory}": ${names.message}`);
  if (names.length > 0) throw failure(`directory "${directory}" exists but is not empty`);
}

function* wait(proc: Proc, connection: Connection, ms: number): Run<void> {
  yield { ready: () => !connection.isOpen, wakeAt: proc.world.now + Math.ceil(ms), pace: 'sleep' };
  if (!connection.isOpen) throw failure('could not read COPY data: server closed the connection unexpectedly');
}

function recoverySettings(proc: Proc, { target }: Connection, slot: Bytes | undefined): Bytes {
  const password = target.password ?? storedPassword(proc, target);
  const conninfo = `user=${target.user} ${password ? `password=${password} ` : ''}host=${target.host} port=${target.port}`;
  return `primary_conninfo = '${conninfo.replaceAll("'", "''")}'\n${slot ? `primary_slot_name = '${slot}'\n` : ''}`;
}

/** The control file comes last, so that a copy that was cut short cannot be started. */
function writeCopy(proc: Proc, connection: Connection, directory: Bytes, options: Options): void {
  const { files, world, host, process } = proc;
  const { server } = connection;
  const { wal, recovery } = clusterOf(server);
  const put = (path: Bytes, content: Parameters<typeof files.write>[1]): void =>
    files.write(path, content, 'truncate', 0o600);
  for (const [path, { kind, content }] of contentsOf(server)) {
    if (kind === 'directory') files.makeDirectory(directory + path, 0o700);
    else if (kind === 'file' && path !== `/${CONTROL_FILE}`) put(directory + path, content);
  }
  put(segmentPath(directory, segmentOf(recovery?.replayLsn ?? wal.lsn)), filler(NOISE, SEGMENT_BYTES));
  if (options.standby) {
    put(`${directory}/${STANDBY_SIGNAL}`, '');
    files.write(autoConfigIn(directory), recoverySettings(proc, connection, options.slot), 'append', 0o600);
  }
  const head = shelveBackup(server, host, new Dice(world.seed, `backup ${world.now} ${process.pid}`).hex(16));
  put(`${directory}/${CONTROL_FILE}`, [head, ...filler(NOISE, CONTROL_BYTES - head.length)]);
}

function* takeBackup(proc: Proc, connection: Connection, directory: Bytes, options: Options): Run<void> {
  const { server, session } = connection;
  const { wal } = clusterOf(server);
  const say = (text: Bytes): void => proc.printError(options.verbose ? `pg_basebackup: ${text}\n` : '');
  if (!wal.isOnDisk) throw new NotSimulated('a base backup of a member that Patroni looks after');
  prepareDirectory(proc, directory);
  if (options.slot && options.createSlot) createSlot(server, options.slot, true);
  const slot = options.slot ? freeSlot(server, options.slot) : undefined;
  const command = "BASE_BACKUP ( LABEL 'pg_basebackup base backup', PROGRESS, WAIT 0, MANIFEST 'yes', TARGET 'client')";
  startSending(server, session, { state: 'backup', slot: options.slot ?? '' }, command);
  say('initiating base backup, waiting for checkpoint to complete');
  if (options.checkpoint !== 'fast') {
    if (options.progress) proc.printError('waiting for checkpoint\n');
    yield* wait(proc, connection, (Number(settingOf(server, undefined, 'checkpoint_timeout')) * SECOND) / 2);
  }
  checkpoint(server, options.checkpoint === 'fast' ? 'immediate force wait' : 'force wait');
  say('checkpoint completed');
  say(`write-ahead log start point: ${lsnText(wal.lsn)} on timeline ${wal.timeline}`);
  const bytes = contentsOf(server).reduce((sum, [, { size }]) => sum + size, 0);
  for (let done = 1; done <= REPORTS; done++) {
    yield* wait(proc, connection, ((bytes / STREAM_BYTES_PER_SECOND) * SECOND) / REPORTS);
    if (slot) Object.assign(slot, { restartLsn: wal.lsn, isLost: false });
    const [copied, all] = [(bytes * done) / REPORTS, bytes].map((size) => Math.round(size / KIB));
    const spaces = `${Number(done === REPORTS)}/1 tablespace`;
    if (options.progress) proc.printError(`${copied}/${all} kB (${Math.floor((100 * done) / REPORTS)}%), ${spaces}\n`);
  }
  const unwritten = attempt(() => writeCopy(proc, connection, directory, options));
  if (unwritten) throw failure(`could not write to directory "${directory}": ${unwritten.message}`);
  say(`write-ahead log end point: ${lsnText(wal.lsn)}`);
  say('base backup completed');
}

export const pgBaseBackup = defineCommand({
  name: 'pg_basebackup',
  summary: "copy a running PostgreSQL server's data directory",
  usage: '-D DIRECTORY [OPTION]...',
  notes: 'The files appear when the copy is done, and only a server on this host can start from them.',
  options: OPTIONS,
  notSimulated:
    '-r --max-rate -T --tablespace-mapping --waldir -z --gzip -Z --compress -l --label -n --no-clean -N --no-sync -t --target',
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw failure(`too many command-line arguments (first is "${operands[0]}")`);
    if (!options.directory) throw failure('must specify output directory or backup target');
    if (!/^(fast|spread)$/.test(options.checkpoint ?? 'spread'))
      throw failure(`invalid checkpoint argument "${options.checkpoint}", must be "fast" or "spread"`);
    if (options.createSlot && !options.slot) throw failure('--create-slot needs a slot to be specified using --slot');
    if (!/^p(lain)?$/.test(options.format ?? 'p')) throw new NotSimulated(`the format "${options.format}"`);
    if (!/^s(tream)?$/.test(options.walMethod ?? 's')) throw new NotSimulated(`the method "${options.walMethod}"`);
    try {
      const connection = yield* dial(proc, { ...targetOf(proc, options), database: REPLICATION }, !options.noPassword);
      try {
        yield* takeBackup(proc, connection, options.directory.replace(/(.)\/+$/, '$1'), options);
        return 0;
      } finally {
        connection.close();
      }
    } catch (error) {
      if (error instanceof SqlError) throw failure(`could not send replication command: ERROR:  ${error.message}`);
      throw error instanceof ConnectionFailure ? new CommandError(error.message) : error;
    }
  },
});
