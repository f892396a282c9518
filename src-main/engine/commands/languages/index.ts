import type { Command } from '../../kernel/command.ts';

export const LANGUAGE_COMMANDS: readonly Command[] = [];
