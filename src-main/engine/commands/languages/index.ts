import type { Command } from '../../kernel/command.ts';
import { awk } from './awk/awk.ts';

export const LANGUAGE_COMMANDS: readonly Command[] = [awk];
