import type { Command } from '../../kernel/command.ts';
import { gzip } from './gzip.ts';
import { zgrep, zless } from './ztools.ts';

export const ARCHIVE_COMMANDS: readonly Command[] = [gzip, zgrep, zless];
