import type { Command } from '../../kernel/command.ts';
import { pgDump } from './pg-dump.ts';

export const DATA_COMMANDS: readonly Command[] = [pgDump];
