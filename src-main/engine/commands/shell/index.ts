import type { Command } from '../../kernel/command.ts';

export const SHELL_COMMANDS: readonly Command[] = [];
