import type { Command } from '../../kernel/command.ts';

export const SYSTEM_COMMANDS: readonly Command[] = [];
