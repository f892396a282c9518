import type { Command } from '../../kernel/command.ts';
import { pgBaseBackup } from './pg-basebackup.ts';
import { pgCtlCluster, pgLsClusters } from './pg-clusters.ts';
import { pgDump } from './pg-dump.ts';
import { pgIsReady } from './pg-isready.ts';
import { pgArchiveCleanup, pgControlData } from './pg-wal-tools.ts';
import { psql } from './psql/psql.ts';
import { redisCli } from './redis-cli/redis-cli.ts';

export const DATA_COMMANDS: readonly Command[] = [
  pgArchiveCleanup,
  pgBaseBackup,
  pgControlData,
  pgCtlCluster,
  pgDump,
  pgIsReady,
  pgLsClusters,
  psql,
  redisCli,
];
