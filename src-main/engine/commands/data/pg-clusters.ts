import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { runProgram } from '../../kernel/exec.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { DEFAULT_CONFIG, DEFAULT_DATA, SERVER_LOG } from '../../services/postgres/config.ts';
import { postgres } from '../../services/postgres/postgres.ts';
import { promote } from '../../services/postgres/replication/standby.ts';
import { clusterOf, type Postgres } from '../../services/postgres/state.ts';
import { instancesOf } from '../../services/service.ts';
import { table } from '../../text/table.ts';
import { attempt } from '../../world/errno.ts';

const HEADINGS = ['Ver', 'Cluster', 'Port', 'Status', 'Owner', 'Data directory', 'Log file'];
const NOT_RUNNING = 3;

function runningServer(proc: Proc): Postgres | undefined {
  proc.consulted('processes');
  return instancesOf(postgres, proc.world, proc.host)[0];
}

function promoteStandby(proc: Proc): number {
  const server = runningServer(proc);
  if (!server) throw new CommandError('Cluster is not running');
  if (![0, server.process.uid].includes(proc.process.uid))
    throw new CommandError('You must run this program as the cluster owner (postgres) or root');
  if (!clusterOf(server).wal.isOnDisk) throw new NotSimulated('promoting a member that Patroni looks after');
  if (!clusterOf(server).recovery) throw new CommandError('cannot promote server; server is not in standby mode');
  proc.changed('setting', 'promoted', proc.host.name);
  promote(server);
  return 0;
}

export const pgLsClusters = defineCommand({
  name: 'pg_lsclusters',
  summary: "list this host's PostgreSQL clusters",
  usage: '[-h]',
  options: { bare: { flags: '-h --no-header', help: 'leave out the headings' } },
  notSimulated: '-j --json -s --start-conf',
  *run(proc, { options }): Run {
    const text = attempt(() => proc.files.read(DEFAULT_CONFIG));
    const rows = options.bare ? [] : [HEADINGS];
    if (typeof text === 'string') {
      const port = [...text.matchAll(/^port *= *(\d+)/gm)].at(-1)?.[1] ?? '5432';
      const server = runningServer(proc);
      const status = server ? `online${clusterOf(server).isInRecovery ? ',recovery' : ''}` : 'down';
      rows.push(['15', 'main', port, status, 'postgres', DEFAULT_DATA, SERVER_LOG]);
    }
    proc.print(table(rows, 'lllllll', ' '));
    return 0;
  },
});

export const pgCtlCluster = defineCommand({
  name: 'pg_ctlcluster',
  summary: 'start, stop or reload a PostgreSQL cluster through systemctl',
  usage: 'VERSION CLUSTER start|stop|restart|reload|promote|status',
  options: {},
  notSimulated: '-f --force -m --mode -o --foreground --skip-systemctl-redirect',
  *run(proc, { operands }): Run {
    const [version, name, action] = operands.flatMap((operand) => operand.split(/[-/]/));
    if (action === undefined) throw new CommandError('Usage: pg_ctlcluster <version> <cluster> <action>');
    if (version !== '15' || name !== 'main' || !proc.files.peek(DEFAULT_CONFIG))
      throw new CommandError(`specified cluster '${version} ${name}' does not exist`);
    if (/^(start|stop|restart|reload)$/.test(action))
      return yield* runProgram(proc, ['systemctl', action, 'postgresql']);
    if (action === 'promote') return promoteStandby(proc);
    if (action !== 'status') throw new NotSimulated(`the action "${action}"`);
    const server = runningServer(proc);
    proc.print(
      server
        ? `pg_ctl: server is running (PID: ${server.process.pid})\n${server.daemon.argv.join(' ')}\n`
        : 'pg_ctl: no server running\n',
    );
    return server ? 0 : NOT_RUNNING;
  },
});
