import type { Command } from '../../kernel/command.ts';
import { awk } from './awk/awk.ts';
import { sed } from './sed/sed.ts';

export const LANGUAGE_COMMANDS: readonly Command[] = [awk, sed];
