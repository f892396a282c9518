import { create } from 'zustand';
import type { EpisodeRecord, EpisodeSummary, Request } from '#shared/api.ts';
import { bothOf, type MatchRecord, type Pair } from '#shared/match.ts';
import { call } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { dismissNotice, reportError } from '../app/notices.ts';
import { putAsideIfCurrent } from '../playing/current.ts';
import { LiveEpisode } from '../playing/live-episode.ts';
import type { LeastSize } from '../terminal/session.ts';

/** Session storage outlives a reload of the window, and no more. */
const MATCH_KEY = 'match';

/** Half a window is narrow, so the font gives way a little before lines wrap. */
export const HALF_WIDTH: LeastSize = { columns: 80, rows: 1, smallestPx: 11 };

export interface LiveMatch {
  record: MatchRecord;
  /** Null for a side that has been played already. */
  episodes: Pair<LiveEpisode | null>;
}

/** `revision` rises with every change on either side. */
export const useMatch = create<{ match: LiveMatch | null; starting: boolean; revision: number }>(() => ({
  match: null,
  starting: false,
  revision: 0,
}));

export function isUnderWay(episode: LiveEpisode | null): episode is LiveEpisode {
  const state = episode?.store.getState();
  return state !== undefined && !state.scene.scorecard && state.failure === null;
}

/** The side that a person is playing. Two people share one keyboard, so they play one after the other. */
export function ownSideOf({ episodes }: LiveMatch): LiveEpisode | undefined {
  return episodes.filter(isUnderWay).find((episode) => !episode.isWatched);
}

function release(): void {
  for (const episode of useMatch.getState().match?.episodes ?? []) episode?.disconnect();
  useMatch.setState({ match: null });
  sessionStorage.removeItem(MATCH_KEY);
}

async function putAside(): Promise<void> {
  const running = useMatch.getState().match?.episodes.filter(isUnderWay) ?? [];
  release();
  await Promise.all(running.map(({ id }) => call('episode.leave', { id }).catch(reportError)));
}

/** Unlike in History, that includes a side that agents are playing with nobody at the keyboard. */
const canGoOn = ({ state }: EpisodeSummary): boolean => state === 'live' || state === 'interrupted';

async function attach({ summary }: EpisodeRecord): Promise<LiveEpisode | null> {
  if (!canGoOn(summary)) return null;
  await putAsideIfCurrent(summary.id);
  try {
    return new LiveEpisode(await call('episode.resume', { id: summary.id }), HALF_WIDTH);
  } catch (error) {
    // An agent may have finished in the meantime. Whatever else went wrong, the other side plays on.
    const { state } = (await call('history.get', { id: summary.id })).summary;
    if (state !== 'ended') reportError(error);
    return null;
  }
}

function play(match: LiveMatch): void {
  const { id } = match.record.summary;
  const onChange = (): void => {
    if (useMatch.getState().match !== match) return;
    useMatch.setState(({ revision }) => ({ revision: revision + 1 }));
    if (match.episodes.some(isUnderWay)) return;
    release();
    navigate({ screen: 'verdict', id });
  };
  sessionStorage.setItem(MATCH_KEY, id);
  useMatch.setState({ match });
  navigate({ screen: 'match' });
  for (const episode of match.episodes) episode?.store.subscribe(onChange);
  onChange();
}

async function enter(find: () => Promise<string>): Promise<void> {
  if (useMatch.getState().starting) return;
  useMatch.setState({ starting: true });
  dismissNotice();
  try {
    // A match that is refused leaves the one under way alone.
    const id = await find();
    await putAside();
    const before = await call('match.get', { id });
    const episodes = await Promise.all(bothOf(before.records, attach));
    const lostOne = before.summary.sides.some((side, index) => canGoOn(side) && !episodes[index]);
    play({ record: lostOne ? await call('match.get', { id }) : before, episodes });
  } catch (error) {
    reportError(error);
  } finally {
    useMatch.setState({ starting: false });
  }
}

export function startMatch(request: Request<'match.start'>): Promise<void> {
  return enter(async () => (await call('match.start', request)).id);
}

export async function resumeMatch(id: string): Promise<void> {
  if (useMatch.getState().match?.record.summary.id === id) navigate({ screen: 'match' });
  else await enter(async () => id);
}

export async function resumeMatchAfterReload(): Promise<void> {
  const id = sessionStorage.getItem(MATCH_KEY);
  sessionStorage.removeItem(MATCH_KEY);
  if (id !== null) await resumeMatch(id);
}

export async function leaveMatch(): Promise<void> {
  await putAside();
  navigate({ screen: 'arena' });
}

export function isInCurrentMatch(episode: string): boolean {
  return useMatch.getState().match?.episodes.some((each) => each?.id === episode) ?? false;
}
