import type { Command } from '../../kernel/command.ts';
import { nginx } from './nginx.ts';

export const UNIT_COMMANDS: readonly Command[] = [nginx];
