import type { ReactNode } from 'react';
import type { Note } from '#shared/annotations.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import type { WhatIf } from '#shared/what-if.ts';
import { Badge, Mark } from '../components/badge.tsx';
import { Prose } from '../components/prose.tsx';
import { EFFECTS } from '../debrief/effects.ts';
import { lookOfVerdict } from '../what-if/looks.ts';
import { LANDMARK_LOOKS } from './scrubber-marks.tsx';

interface StepStripProps {
  step: number | undefined;
  scorecard: Scorecard | null;
  whatIf: WhatIf | null | undefined;
  notes: Note[];
}

/** What the review, the what-if and the instructor say of the step on the screen. Its height is fixed, so the terminal never jumps. */
export function StepStrip({ step, scorecard, whatIf, notes }: StepStripProps): ReactNode {
  if (!scorecard && notes.length === 0) return null;
  const review = scorecard?.reviews.find((each) => each.step === step);
  const harm = scorecard?.harms.find((each) => each.step === step);
  const verdict = harm?.text ?? review?.note ?? '';
  const look = harm ? LANDMARK_LOOKS.harm : review && EFFECTS[review.effect];
  const finding = whatIf?.state === 'computed' && whatIf.steps.find((each) => each.step === step);
  const pinned = notes.filter((note) => note.step === step);
  const noted = pinned.map(({ author, text }) => `${author}: ${text}`).join(' · ');
  return (
    <section className="step-strip" aria-label="About this step">
      <div className="row grow">
        {look && <Badge {...look} />}
        <p title={verdict} className={step === undefined ? 'muted' : undefined}>
          {step === undefined ? 'Space plays, → steps, and ? lists the keys.' : <Prose text={verdict} />}
        </p>
      </div>
      {finding && (
        <div className="row step-what-if">
          <span className="muted">What if</span>
          <Mark {...lookOfVerdict(finding.verdict)} />
          <p title={finding.text}>{finding.text}</p>
        </div>
      )}
      {pinned.length > 0 && (
        <div className="row grow">
          <Badge {...LANDMARK_LOOKS.note} />
          <p title={noted}>{noted}</p>
        </div>
      )}
    </section>
  );
}
