import type { Command } from '../../kernel/command.ts';
import { grep } from './grep/grep.ts';

export const SEARCH_COMMANDS: readonly Command[] = [grep];
