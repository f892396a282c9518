import { CirclePause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DrillListing, EpisodeSummary } from '#shared/api.ts';
import { call, useLoaded } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { Prose } from '../components/prose.tsx';
import { formatClock, formatCount } from '../format.ts';
import { isResumable, resumeEpisode, startEpisode, useCurrent } from '../playing/current.ts';
import { DrillFacts } from './drill-card.tsx';

const RECENT_EPISODES = 10;

/** Only a recent episode is offered, so that one abandoned long ago does not nag. Batch runs do not age it. */
async function loadResumable(): Promise<EpisodeSummary | undefined> {
  const { episodes } = await call('history.list', { attended: true, limit: RECENT_EPISODES });
  return episodes.find(isResumable);
}

export function ResumeBanner(): ReactNode {
  const { value: episode, reload } = useLoaded(loadResumable);
  const { starting } = useCurrent();
  if (!episode) return null;
  return (
    <section className="card row resume-banner" aria-label="Unfinished drill">
      <CirclePause className="accent" />
      <p className="grow truncate">
        <strong>{episode.title}</strong>{' '}
        <span className="muted">
          is waiting at T+{formatClock(episode.simulatedMs)}, after {formatCount(episode.steps, 'step')}.
        </span>
      </p>
      <Button icon={Play} disabled={starting} onClick={() => resumeEpisode(episode.id).then(reload)}>
        Resume
      </Button>
    </section>
  );
}

export function Welcome({ drill }: { drill: DrillListing }): ReactNode {
  const { starting } = useCurrent();
  return (
    <section className="card feature" aria-label="Welcome">
      <div className="grow">
        <p className="eyebrow">Welcome to Brownout</p>
        <h2>Your pager is about to go off</h2>
        <p className="muted">
          You get a terminal on a simulated server that is really failing. A guide takes you from the first alert to the
          fix in about {formatCount(drill.minutes, 'minute')}. Nothing you type can touch your own machine.
        </p>
      </div>
      <Button
        look="primary"
        icon={Play}
        disabled={starting}
        onClick={() => startEpisode({ drill: drill.id, mode: 'practice' })}
      >
        Start the guided drill
      </Button>
    </section>
  );
}

export function NextForYou({
  drill,
  reason,
  onOpen,
}: {
  drill: DrillListing;
  reason: string;
  onOpen(): void;
}): ReactNode {
  return (
    <section className="card feature" aria-label="Next for you">
      <div className="grow">
        <p className="eyebrow">Next for you · {reason}</p>
        <h2>{drill.title}</h2>
        <p className="muted drill-story">
          <Prose text={drill.story} />
        </p>
        <DrillFacts drill={drill} />
      </div>
      <Button look="primary" icon={Play} onClick={onOpen}>
        Take this one
      </Button>
    </section>
  );
}
