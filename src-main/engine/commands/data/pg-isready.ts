import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { ConnectionFailure, reachServer } from './psql/dial.ts';
import { CONNECTION_OPTIONS, type Target, targetOf } from './psql/target.ts';

/** By exit status. */
const ANSWERS = ['accepting connections', 'rejecting connections', 'no response'];

function* probe(proc: Proc, target: Target): Run {
  try {
    const { server } = yield* reachServer(proc, target);
    return server.daemon.state.readyAt === null ? 0 : 1;
  } catch (error) {
    if (error instanceof ConnectionFailure) return 2;
    throw error;
  }
}

export const pgIsReady = defineCommand({
  name: 'pg_isready',
  summary: 'ask whether a PostgreSQL server takes connections',
  usage: '[OPTION]...',
  notes: 'It does not log in, so a server with no free slot or a wrong password still counts as accepting.',
  options: {
    ...CONNECTION_OPTIONS,
    quiet: { flags: '-q --quiet', help: 'answer with the exit status only' },
    timeout: { flags: '-t --timeout', value: 'SECONDS', help: 'how long to wait; 3 by default' },
  },
  notSimulated: '-V --version',
  usageStatus: 3,
  *run(proc, { options }): Run {
    const target = { ...targetOf(proc, options), timeoutSeconds: Math.max(0, Number(options.timeout ?? 3)) || 0 };
    const status = yield* probe(proc, target);
    if (!options.quiet) proc.print(`${target.host}:${target.port} - ${ANSWERS[status]}\n`);
    return status;
  },
});
