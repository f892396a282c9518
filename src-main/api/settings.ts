import { z } from 'zod';
import { type Responses, Settings } from '#shared/api.ts';
import type { Workspace } from './workspace.ts';

const { playerName, theme, fontSize } = Settings.shape;

/** A setting that was never saved, or that this version does not accept, has its default. */
const WithDefaults = Settings.extend({
  playerName: playerName.catch(process.env.USER || process.env.USERNAME || 'player'),
  theme: theme.catch('system'),
  fontSize: fontSize.catch(14),
  screenReader: z.coerce.boolean().default(false),
});

export function readSettings({ history, dataFolder }: Workspace): Responses['settings.get'] {
  return { ...WithDefaults.parse(Object.fromEntries(history.settings())), dataFolder };
}

/** SQLite has no booleans. */
export function saveSettings({ history }: Workspace, { screenReader, ...others }: Partial<Settings>): void {
  history.saveSettings({ ...others, screenReader: screenReader === undefined ? undefined : Number(screenReader) });
}
