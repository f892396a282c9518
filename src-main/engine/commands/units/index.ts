import type { Command } from '../../kernel/command.ts';

export const UNIT_COMMANDS: readonly Command[] = [];
