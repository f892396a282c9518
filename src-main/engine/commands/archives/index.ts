import type { Command } from '../../kernel/command.ts';

export const ARCHIVE_COMMANDS: readonly Command[] = [];
