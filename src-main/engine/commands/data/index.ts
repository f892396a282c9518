import type { Command } from '../../kernel/command.ts';

export const DATA_COMMANDS: readonly Command[] = [];
