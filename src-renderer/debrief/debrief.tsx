import './debrief.css';
import { CirclePause, Film, ListChecks, RotateCcw } from 'lucide-react';
import { type ReactNode, useCallback, useMemo } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import { creditFor } from '#shared/credit.ts';
import { stepsOf } from '#shared/events.ts';
import { isAlone, isTeam, SCRIPT } from '#shared/team.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Calls } from '../calls/calls.tsx';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { DelegationLog } from '../crew/delegation-log.tsx';
import { ExportButton } from '../episode/export-dialog.tsx';
import { advance, OPENING_SCENE } from '../episode/scene.ts';
import { ParentBanner } from '../forks/parent-banner.tsx';
import { formatDate, MODE_NAMES } from '../format.ts';
import { NotesSection } from '../notes/notes-section.tsx';
import { useAnnotations } from '../notes/use-annotations.ts';
import { startEpisode, useCurrent } from '../playing/current.ts';
import { WhatIfSection } from '../what-if/what-if-section.tsx';
import { ErrorGraph } from './error-graph.tsx';
import { Causes, Solution } from './explanation.tsx';
import { Judges } from './judges.tsx';
import { PostmortemForm } from './postmortem.tsx';
import { Review } from './review.tsx';
import { Checks, Clues, ScoreParts } from './score.tsx';
import { Section } from './section.tsx';
import { Summary } from './summary.tsx';

/** The terminal that had the focus is gone, so the keyboard starts again from the heading. */
function takeFocus(heading: HTMLElement | null): void {
  heading?.focus();
}

function Header({ summary, lineup }: EpisodeRecord): ReactNode {
  const { id, drill, title, mode, seed, startedAt } = summary;
  const { starting } = useCurrent();
  const isAttempt = summary.assignment !== undefined && !summary.imported && !summary.fork;
  const isScripted = 'solo' in lineup && lineup.solo === SCRIPT;
  return (
    <header className="row">
      <div className="grow">
        <p className="eyebrow">Debrief</p>
        <h1 ref={takeFocus} tabIndex={-1}>
          {title}
        </h1>
        <p className="muted truncate">
          {[creditFor(summary), MODE_NAMES[mode], `seed ${seed}`, formatDate(startedAt)].join(' · ')}
        </p>
      </div>
      <ExportButton id={id} />
      <Button icon={Film} onClick={() => navigate({ screen: 'replay', id })}>
        Replay
      </Button>
      {isAttempt && (
        <Button look="primary" icon={ListChecks} onClick={() => navigate({ screen: 'assignments' })}>
          Back to the assignment
        </Button>
      )}
      {drill !== null && !isAttempt && (
        <Button
          look="primary"
          icon={RotateCcw}
          disabled={starting}
          onClick={() => startEpisode({ drill, mode, lineup: isScripted ? undefined : lineup })}
        >
          Retry with a new seed
        </Button>
      )}
    </header>
  );
}

function Report({ record }: { record: EpisodeRecord }): ReactNode {
  const scene = useMemo(() => advance(OPENING_SCENE, record.events), [record]);
  const { scorecard } = scene;
  const annotating = useAnnotations(record);
  const steps = useMemo(() => {
    const reviews = new Map(scorecard?.reviews.map((review) => [review.step, review]));
    return stepsOf(record.events).map((step) => ({ ...step, review: reviews.get(step.step) }));
  }, [record, scorecard]);
  if (!scorecard) {
    return (
      <EmptyState icon={CirclePause} title="No debrief yet" text="This drill has not ended. Resume it from History." />
    );
  }
  return (
    <Calls episode={record.summary.id} scene={scene}>
      <div className="page debrief">
        <Header {...record} />
        {record.summary.fork && <ParentBanner id={record.summary.id} fork={record.summary.fork} />}
        <Summary scorecard={scorecard} endedAt={scene.at} mark={annotating.annotations.mark} />
        <div className="columns">
          <Causes {...scorecard} />
          <ScoreParts {...scorecard} />
        </div>
        <ErrorGraph scene={scene} steps={steps} />
        <WhatIfSection episode={record.summary.id} steps={steps} />
        {isTeam(record.lineup) && (
          <Section title="Who asked whom">
            <DelegationLog scene={scene} />
          </Section>
        )}
        <div className="columns uneven">
          <Review
            episode={record.summary.id}
            alone={isAlone(record.lineup) && steps.every(({ actor }) => actor === record.summary.player)}
            steps={steps}
          />
          <div className="stack">
            <Solution {...scorecard} />
            <Clues {...scorecard} />
            <Checks {...scorecard} />
          </div>
        </div>
        <NotesSection summary={record.summary} annotating={annotating} />
        <PostmortemForm record={record} scene={scene} />
        <Judges episode={record.summary.id} steps={steps} />
      </div>
    </Calls>
  );
}

export function Debrief({ id }: { id: string }): ReactNode {
  const loaded = useLoaded(useCallback(() => call('history.get', { id }), [id]));
  return loaded.value ? <Report record={loaded.value} /> : <NotLoaded what="the debrief" loaded={loaded} />;
}
