import type { Command } from '../../kernel/command.ts';
import { gzip } from './gzip.ts';
import { logrotate } from './logrotate/logrotate.ts';
import { tar } from './tar/tar.ts';
import { zgrep, zless } from './ztools.ts';

export const ARCHIVE_COMMANDS: readonly Command[] = [gzip, logrotate, tar, zgrep, zless];
