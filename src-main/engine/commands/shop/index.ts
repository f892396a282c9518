import type { Command } from '../../kernel/command.ts';
import { config } from './config.ts';
import { queue } from './queue.ts';
import { sqlite3 } from './sqlite3/sqlite3.ts';
import { status } from './status.ts';

/** The shop's own tools. The simplest are scripts in its image. */
export const SHOP_COMMANDS: readonly Command[] = [config, queue, sqlite3, status];
