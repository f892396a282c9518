import type { Command } from '../../kernel/command.ts';

export const NETWORK_COMMANDS: readonly Command[] = [];
