import type { Command } from '../../kernel/command.ts';
import { config } from './config.ts';
import { queue } from './queue.ts';
import { status } from './status.ts';

/** The shop's own tools. The simplest are scripts in its image. */
export const SHOP_COMMANDS: readonly Command[] = [config, queue, status];
