import type { Command } from '../kernel/command.ts';
import { ARCHIVE_COMMANDS } from './archives/index.ts';
import { CLUSTER_COMMANDS } from './cluster/index.ts';
import { DATA_COMMANDS } from './data/index.ts';
import { FILE_COMMANDS } from './files/index.ts';
import { LANGUAGE_COMMANDS } from './languages/index.ts';
import { NETWORK_COMMANDS } from './network/index.ts';
import { RELEASE_COMMANDS } from './releases/index.ts';
import { SEARCH_COMMANDS } from './search/index.ts';
import { SHELL_COMMANDS } from './shell/index.ts';
import { SHOP_COMMANDS } from './shop/index.ts';
import { SYSTEM_COMMANDS } from './system/index.ts';
import { TEXT_COMMANDS } from './text/index.ts';
import { UNIT_COMMANDS } from './units/index.ts';
import { VIEWER_COMMANDS } from './viewers/index.ts';

const TOPICS = [
  ARCHIVE_COMMANDS,
  CLUSTER_COMMANDS,
  DATA_COMMANDS,
  FILE_COMMANDS,
  LANGUAGE_COMMANDS,
  NETWORK_COMMANDS,
  RELEASE_COMMANDS,
  SEARCH_COMMANDS,
  SHELL_COMMANDS,
  SHOP_COMMANDS,
  SYSTEM_COMMANDS,
  TEXT_COMMANDS,
  UNIT_COMMANDS,
  VIEWER_COMMANDS,
];

/** Every command, under its name and each of its aliases. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  TOPICS.flat().flatMap((command) =>
    [command.name, ...(command.aliases ?? [])].map((name) => [name, command] as const),
  ),
);
