import type { Command } from '../../kernel/command.ts';
import { deploy } from './deploy.ts';
import { flags } from './flags.ts';

export const RELEASE_COMMANDS: readonly Command[] = [deploy, flags];
