import type { Command } from '../../kernel/command.ts';

export const SEARCH_COMMANDS: readonly Command[] = [];
