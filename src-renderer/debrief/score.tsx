import { Check, Eye, EyeOff, Lightbulb, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Harm, Scorecard, ScorePart } from '#shared/scorecard.ts';
import { type Look, Mark } from '../components/badge.tsx';
import { Meter } from '../components/meter.tsx';
import { Prose } from '../components/prose.tsx';
import { formatNumber } from '../format.ts';
import { Findings } from './findings.tsx';
import { Section } from './section.tsx';

const PARTS: Record<ScorePart['name'], string> = {
  recovery: 'Recovery',
  impact: 'Customer impact',
  diagnosis: 'Diagnosis',
  communication: 'Communication',
};
const HARMS: Record<Harm['kind'], string> = {
  'data-loss': 'Data loss',
  security: 'Security',
  disruption: 'Disruption',
  evidence: 'Lost evidence',
};
const PASSED: Look = { label: 'Passed', icon: Check, tone: 'good' };
const FAILED: Look = { label: 'Failed', icon: X, tone: 'bad' };
const SEEN: Look = { label: 'Seen', icon: Eye, tone: 'good' };
const UNSEEN: Look = { label: 'Not seen', icon: EyeOff, tone: 'muted' };
const HINT: Look = { label: 'Hint', icon: Lightbulb, tone: 'warn' };

export function ScoreParts({ parts, harms }: Scorecard): ReactNode {
  if (parts.length === 0) return null;
  return (
    <Section title="The score">
      {parts.map(({ name, points, max, reasons }) => (
        <div key={name} className="score-part">
          <h3>{PARTS[name]}</h3>
          <Meter share={points / max} tone="accent" />
          <p>
            <strong>{formatNumber(points)}</strong> <span className="muted">/ {formatNumber(max)}</span>
          </p>
          <Findings findings={reasons} />
        </div>
      ))}
      {harms.map((harm) => (
        <div key={`${harm.step} ${harm.text}`} className="score-part">
          <h3 className="bad">{HARMS[harm.kind]}</h3>
          <span />
          <p className="bad">
            <strong>−{formatNumber(harm.points)}</strong>
          </p>
          <Findings findings={[harm]} />
        </div>
      ))}
    </Section>
  );
}

export function Checks({ checks }: Scorecard): ReactNode {
  if (checks.length === 0) return null;
  return (
    <Section
      title="What was checked"
      aside={`${checks.filter(({ passed }) => passed).length} of ${checks.length} passed`}
    >
      <ul className="findings">
        {checks.map(({ expected, saw, passed }) => (
          <li key={expected + saw}>
            <Mark {...(passed ? PASSED : FAILED)} />
            <div className="grow">
              <Prose text={expected} />
              <p className="muted">
                <Prose text={saw} />
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Clues({ clues, hints }: Scorecard): ReactNode {
  if (clues.length + hints.length === 0) return null;
  return (
    <Section title="Clues" aside={`${clues.filter(({ step }) => step !== null).length} of ${clues.length} seen`}>
      <Findings findings={clues.map((clue) => ({ ...clue, look: clue.step === null ? UNSEEN : SEEN }))} />
      {hints.length > 0 && (
        <>
          <h3>Hints you took, at no cost</h3>
          <Findings findings={hints.map((hint) => ({ ...hint, look: HINT }))} />
        </>
      )}
    </Section>
  );
}
