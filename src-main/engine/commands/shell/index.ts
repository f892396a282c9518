import type { Command } from '../../kernel/command.ts';
import { bash } from './bash.ts';
import { echo } from './echo.ts';
import { test } from './test.ts';
import { falseCommand, trueCommand } from './truth.ts';

export const SHELL_COMMANDS: readonly Command[] = [bash, echo, falseCommand, test, trueCommand];
