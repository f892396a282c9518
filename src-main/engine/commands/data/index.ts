import type { Command } from '../../kernel/command.ts';
import { pgDump } from './pg-dump.ts';
import { redisCli } from './redis-cli/redis-cli.ts';

export const DATA_COMMANDS: readonly Command[] = [pgDump, redisCli];
