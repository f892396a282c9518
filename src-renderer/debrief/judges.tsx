import { type ReactNode, useId } from 'react';
import { citationsIn, Judge, type Judgement, roleOfJudge } from '#shared/advice.ts';
import { capitalise } from '#shared/capitalise.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { useAsking } from '../calls/asking.ts';
import { AdviserCalls } from '../calls/calls.tsx';
import { useStream, useTraced } from '../calls/store.ts';
import { SILENCE } from '../calls/stream.ts';
import { Thinking } from '../calls/thinking.tsx';
import { Button } from '../components/button.tsx';
import { Prose } from '../components/prose.tsx';
import { formatDate } from '../format.ts';
import { StepLink } from './findings.tsx';
import { Section } from './section.tsx';

const OUTLOOKS: Record<Judge, string> = {
  junior: 'A peer, on what was hard to follow and the basics.',
  senior: 'On the method: evidence, customers first, checks and updates.',
  principal: 'On risk, lost time, and whether it can happen again.',
};

const listJudgements = (id: string): Promise<Judgement[]> => call('judge.list', { id });

function Opinion({ judgement, steps }: { judgement: Judgement; steps: ReadonlySet<number> }): ReactNode {
  const { text, model, startedAt, isCut } = judgement;
  return (
    <>
      <p className="said">
        {citationsIn(text, steps).map(({ text: piece, step }, index) =>
          step === null ? (
            <Prose key={index} text={piece} />
          ) : (
            <StepLink key={index} step={step}>
              {piece}
            </StepLink>
          ),
        )}
      </p>
      <p className="muted said">
        {model} · {formatDate(startedAt)}
        {isCut && ' · cut off at its limit of tokens'}
      </p>
    </>
  );
}

interface ReviewerProps {
  id: string;
  judge: Judge;
  judgement: Judgement | undefined;
  steps: ReadonlySet<number>;
}

function Reviewer({ id, judge, judgement, steps }: ReviewerProps): ReactNode {
  const heading = useId();
  const role = roleOfJudge(judge);
  const { isBusy, error, ask } = useAsking(id, role);
  const stream = useStream(id, role) ?? (isBusy ? SILENCE : undefined);
  const act = (): unknown =>
    stream ? call('judge.stop', { id, judge }).catch(reportError) : ask(call('judge.ask', { id, judge }));
  const offer = judgement ? 'Ask again' : 'Ask for a review';
  return (
    <section className="judge" aria-labelledby={heading}>
      <div className="row">
        <h3 id={heading}>{capitalise(judge)}</h3>
        <p className="muted grow">{OUTLOOKS[judge]}</p>
        <Button onClick={act}>{stream ? 'Stop' : offer}</Button>
      </div>
      {error !== null && (
        <p className="bad said" role="alert">
          {error}
        </p>
      )}
      {stream && <Thinking who={`The ${role}`} stream={stream} />}
      <div aria-live="polite">{judgement && !stream && <Opinion judgement={judgement} steps={steps} />}</div>
    </section>
  );
}

export function Judges({ episode, steps }: { episode: string; steps: readonly { step: number }[] }): ReactNode {
  const { value: judgements, error } = useTraced(episode, listJudgements);
  const numbers = new Set(steps.map(({ step }) => step));
  return (
    <Section title="Second opinions" aside={<AdviserCalls />}>
      <p className="muted">
        A model on your LLM endpoint reviews the steps and the postmortem as it stands. It can be wrong, and it never
        changes the score.
      </p>
      {error !== undefined && (
        <p className="bad" role="alert">
          {error}
        </p>
      )}
      {Judge.options.map((judge) => (
        <Reviewer
          key={judge}
          id={episode}
          judge={judge}
          judgement={judgements?.find((each) => each.judge === judge)}
          steps={numbers}
        />
      ))}
    </Section>
  );
}
