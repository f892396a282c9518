import { create } from 'zustand';
import type { EpisodeSummary, LiveRecord, Request } from '#shared/api.ts';
import { call } from '../app/api.ts';
import { navigate, useRoute } from '../app/navigation.ts';
import { dismissNotice, reportError } from '../app/notices.ts';
import { isInCurrentMatch } from '../arena/live-match.ts';
import { LiveEpisode } from './live-episode.ts';

/** Session storage outlives a reload of the window, and no more. */
const PLAYING_KEY = 'playing';

export const useCurrent = create<{ episode: LiveEpisode | null; starting: boolean }>(() => ({
  episode: null,
  starting: false,
}));

function release(): void {
  useCurrent.getState().episode?.disconnect();
  useCurrent.setState({ episode: null });
  sessionStorage.removeItem(PLAYING_KEY);
}

async function putAside(): Promise<void> {
  const { episode } = useCurrent.getState();
  if (!episode) return;
  if (episode.store.getState().failure === null) await call('episode.leave', { id: episode.id }).catch(reportError);
  release();
}

function play(record: LiveRecord): void {
  const episode = new LiveEpisode(record);
  const finish = (): void => {
    if (!episode.store.getState().scene.scorecard || useCurrent.getState().episode !== episode) return;
    release();
    navigate({ screen: 'debrief', id: episode.id });
  };
  sessionStorage.setItem(PLAYING_KEY, episode.id);
  useCurrent.setState({ episode });
  navigate({ screen: 'playing' });
  episode.store.subscribe(finish);
  finish();
}

async function enter(load: () => Promise<LiveRecord>): Promise<void> {
  if (useCurrent.getState().starting) return;
  useCurrent.setState({ starting: true });
  dismissNotice();
  try {
    await putAside();
    play(await load());
  } catch (error) {
    reportError(error);
    if (useRoute.getState().route.screen === 'playing') navigate({ screen: 'drills' });
  } finally {
    useCurrent.setState({ starting: false });
  }
}

export function startEpisode(request: Request<'episode.start'>): Promise<void> {
  return enter(() => call('episode.start', request));
}

export function startAttempt(request: Request<'assignments.start'>): Promise<void> {
  return enter(() => call('assignments.start', request));
}

export function startRoom(request: Request<'room.start'>): Promise<void> {
  return enter(() => call('room.start', request));
}

export function forkEpisode(request: Request<'episode.fork'>): Promise<void> {
  return enter(() => call('episode.fork', request));
}

export function isResumable({ state, attended }: EpisodeSummary): boolean {
  return attended && (state === 'interrupted' || state === 'live');
}

export async function resumeEpisode(id: string): Promise<void> {
  const { episode } = useCurrent.getState();
  if (isInCurrentMatch(id)) navigate({ screen: 'match' });
  else if (episode?.id === id && episode.store.getState().failure === null) navigate({ screen: 'playing' });
  else await enter(() => call('episode.resume', { id }));
}

export async function resumeAfterReload(): Promise<void> {
  const id = sessionStorage.getItem(PLAYING_KEY);
  sessionStorage.removeItem(PLAYING_KEY);
  if (id !== null) await resumeEpisode(id);
}

export async function leaveEpisode(): Promise<void> {
  await putAside();
  navigate({ screen: 'drills' });
}

/** An episode must be put aside before it can be deleted. */
export async function putAsideIfCurrent(id: string): Promise<void> {
  if (useCurrent.getState().episode?.id === id) await putAside();
}
