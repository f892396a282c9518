import type { Command } from '../../kernel/command.ts';
import { nano, vi } from './editors.ts';
import { less, more } from './less.ts';
import { watch } from './watch.ts';

export const VIEWER_COMMANDS: readonly Command[] = [less, more, nano, vi, watch];
