import type { Command } from '../../kernel/command.ts';
import { rmdir } from './rmdir.ts';

export const FILE_COMMANDS: readonly Command[] = [rmdir];
