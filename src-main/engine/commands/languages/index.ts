import type { Command } from '../../kernel/command.ts';
import { awk } from './awk/awk.ts';
import { bc } from './bc/bc.ts';
import { jq } from './jq/jq.ts';
import { sed } from './sed/sed.ts';

export const LANGUAGE_COMMANDS: readonly Command[] = [awk, bc, jq, sed];
