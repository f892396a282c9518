import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { postgres } from '../../services/postgres/postgres.ts';
import { clusterIn } from '../../services/postgres/state.ts';
import { instancesOf } from '../../services/service.ts';
import { Dice } from '../../world/chance.ts';
import { block } from '../../world/files/content.ts';

export const pgDump = defineCommand({
  name: 'pg_dump',
  summary: 'write a database out as SQL',
  usage: '[OPTION]... [DBNAME]',
  options: {},
  *run(proc): Run {
    const { world, host } = proc;
    const [server] = instancesOf(postgres, world, host);
    if (!server)
      throw new CommandError(
        'error: connection to server on socket "/var/run/postgresql/.s.PGSQL.5432" failed: No such file or directory',
      );
    const cluster = clusterIn(host, server.daemon.config.dataDirectory);
    const key = new Dice(world.seed, `dump ${world.now} ${proc.process.pid}`).hex(63);
    proc.print(`--\n-- PostgreSQL database dump\n--\n\n\\restrict ${key}\n\n`);
    for (const [name, { lastId: rows }] of [...cluster.databases.values()].flatMap(({ tables }) => [...tables])) {
      proc.print(`COPY public.${name} FROM stdin;\n`);
      proc.print(block('1041\tpaid\t49.90\t2026-03-29 18:04:11+00\n', rows));
      proc.print('\\.\n\n');
    }
    proc.print(`--\n-- PostgreSQL database dump complete\n--\n\n\\unrestrict ${key}\n\n`);
    cluster.dumps.push({ key, at: world.now });
    return 0;
  },
});
