import type { EpisodeSummary } from '#shared/api.ts';
import { UsageError } from './errors.ts';
import type { Workspace } from './workspace.ts';

export function listEpisodes(
  { history }: Workspace,
  search?: string,
  limit: number = Number.MAX_SAFE_INTEGER,
): EpisodeSummary[] {
  return history.list({ search, limit }).episodes;
}

/** The id of the one stored episode that begins with `prefix`. */
export function findEpisode({ history }: Workspace, prefix: string): string {
  const [id, ...others] = prefix === '' ? [] : history.idsStartingWith(prefix);
  if (id === undefined) throw new UsageError(`There is no episode "${prefix}". \`brownout history\` lists them.`);
  if (others.length > 0)
    throw new UsageError(`Several episodes begin with "${prefix}": ${[id, ...others].join(', ')}.`);
  return id;
}
