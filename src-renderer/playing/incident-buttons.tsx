import type { ReactNode } from 'react';
import { ActionButton } from './action-button.tsx';
import { actionsOf } from './actions.ts';
import type { LiveEpisode } from './live-episode.ts';

/** The verbs of `incident`, for a title bar. */
export function IncidentButtons({ episode }: { episode: LiveEpisode }): ReactNode {
  const actions = actionsOf(episode);
  return (
    <>
      <ActionButton action={actions.briefing} />
      <ActionButton action={actions.hint} />
      {actions.update && <hr />}
      <ActionButton action={actions.update} />
      <ActionButton action={actions.escalate} />
      <ActionButton action={actions.diagnose} />
      <ActionButton action={actions.answer} />
      <ActionButton action={actions.resolve} look="primary" />
      <hr />
      <ActionButton action={actions.giveUp} />
    </>
  );
}
