import type { Command } from '../../kernel/command.ts';
import { nologin, runuser, su } from './su.ts';
import { sudo } from './sudo/sudo.ts';

export const SYSTEM_COMMANDS: readonly Command[] = [nologin, runuser, su, sudo];
