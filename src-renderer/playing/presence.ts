import { useEffect } from 'react';
import { runShortcut } from './actions.ts';
import type { LiveEpisode } from './live-episode.ts';

/** Customers should not suffer while the player is on another screen. A live clock waits to be continued. */
export function followVisibility(episode: LiveEpisode, visible: boolean): void {
  const { failure, scene } = episode.store.getState();
  const follows = !visible || episode.briefing.clock === 'turn';
  if (follows && failure === null && !scene.scorecard) episode.setPaused(!visible);
}

export function useShortcuts(episode: LiveEpisode | undefined): void {
  useEffect(() => {
    if (!episode) return;
    const onKeyDown = (event: KeyboardEvent): void => runShortcut(episode, event);
    window.addEventListener('keydown', onKeyDown, true);
    return () => window.removeEventListener('keydown', onKeyDown, true);
  }, [episode]);
}
