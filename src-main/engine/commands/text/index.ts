import type { Command } from '../../kernel/command.ts';
import { wc } from './wc.ts';
import { yes } from './yes.ts';

export const TEXT_COMMANDS: readonly Command[] = [wc, yes];
