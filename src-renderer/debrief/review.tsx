import { ChevronRight, Film } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plainText } from '#shared/escapes.ts';
import type { Step } from '#shared/events.ts';
import type { StepReview } from '#shared/scorecard.ts';
import { navigate } from '../app/navigation.ts';
import { StepCalls, TokensButton } from '../calls/calls.tsx';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Prose } from '../components/prose.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import { authorOf } from '../crew/commentary.tsx';
import { playerIcon } from '../crew/players.ts';
import { TryAgainButton } from '../forks/fork-actions.tsx';
import { formatClock, formatCount } from '../format.ts';
import { EFFECTS } from './effects.ts';
import { stepAnchor } from './findings.tsx';
import { Section } from './section.tsx';

export interface ReviewedStep extends Step {
  review: StepReview | undefined;
}

interface ReviewProps {
  episode: string;
  /** A person played every step, so none needs to say who did. */
  alone: boolean;
}

function Author(step: Step): ReactNode {
  const isPerson = step.reasoning === null;
  const Icon = playerIcon(isPerson);
  return (
    <span className="review-author">
      <Icon className={isPerson ? 'accent' : 'violet'} />
      <span>
        <strong>{authorOf(step)}</strong>
        {step.reasoning && ': '}
        <Prose text={step.reasoning ?? ' typed this.'} />
      </span>
    </span>
  );
}

function ReviewRow({ episode, alone, step }: ReviewProps & { step: ReviewedStep }): ReactNode {
  const { review } = step;
  const [open, setOpen] = useState(false);
  const replay = (): void => navigate({ screen: 'replay', id: episode, step: step.step });
  return (
    <details className="review" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary id={stepAnchor(step.step)} className="path-step">
        <span className="step-number">{step.step}</span>
        <code>{step.command}</code>
        <ChevronRight className="muted" />
        {!alone && <Author {...step} />}
        <span className="review-verdict muted">
          {review && <Badge {...EFFECTS[review.effect]} />}
          <time>{formatClock(step.startedAt)}</time>
          {review && review.failedRequests > 0 && (
            <span>{formatCount(review.failedRequests, 'request')} failed meanwhile</span>
          )}
        </span>
        {review?.note && (
          <span className="muted">
            <Prose text={review.note} />
          </span>
        )}
      </summary>
      {open && (
        <div className="review-output">
          <ScrollRegion label={`Output of step ${step.step}`}>
            <pre>{plainText(step.output) || '(no output)'}</pre>
          </ScrollRegion>
          <div className="row">
            <span className="muted grow">Exit status {step.status}</span>
            <StepCalls step={step} worded />
            <TryAgainButton id={episode} step={step.step} />
            <Button look="quiet" icon={Film} onClick={replay}>
              See it in the replay
            </Button>
          </div>
        </div>
      )}
    </details>
  );
}

export function Review({ episode, alone, steps }: ReviewProps & { steps: ReviewedStep[] }): ReactNode {
  return (
    <Section
      title={alone ? 'Your path' : 'The path taken'}
      aside={
        <span className="row">
          <TokensButton />
          {formatCount(steps.length, 'step')}
        </span>
      }
    >
      {steps.length === 0 && <p className="muted">No command was run.</p>}
      <ol className="path-list">
        {steps.map((step) => (
          <li key={step.step}>
            <ReviewRow episode={episode} alone={alone} step={step} />
          </li>
        ))}
      </ol>
    </Section>
  );
}
