import { CircleCheck, Forward, Pin, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { EpisodeEvent } from '#shared/events.ts';
import type { Look } from '../components/badge.tsx';
import { TIMELINE_KINDS } from '../panels/timeline.tsx';
import type { Landmark } from './landmarks.ts';

export const LANDMARK_LOOKS: Record<Landmark['kind'], Look> = {
  harm: { label: 'Harmful', icon: TriangleAlert, tone: 'bad' },
  fix: { label: 'Fixed it', icon: CircleCheck, tone: 'good' },
  note: { label: 'Note', icon: Pin, tone: 'warn' },
};
const DELEGATION: Look = { label: 'Delegation', icon: Forward, tone: 'violet' };
/** More marks than these would only cover each other. */
const MOST_TICKS = 300;
const MOST_ICONS = 60;
const LONGEST_TITLE = 200;

interface ScrubberMarksProps {
  events: EpisodeEvent[];
  landmarks: Landmark[];
  endAt: number;
  onStep(step: number): void;
}

interface Sign extends Look {
  at: number;
  text: string;
}

function signsOf(event: EpisodeEvent): Sign[] {
  const { at } = event;
  if (event.type === 'delegation')
    return [{ ...DELEGATION, at, text: `${event.from} to ${event.to}: ${event.message}` }];
  return event.type === 'timeline' ? [{ ...TIMELINE_KINDS[event.kind], at, text: event.text }] : [];
}

/** Above, what happened. Below, each command, and buttons for the steps that matter most. */
export const ScrubberMarks = memo(({ events, landmarks, endAt, onStep }: ScrubberMarksProps): ReactNode => {
  const shareOf = (at: number): number => Math.min(1, Math.max(0, at) / Math.max(1, endAt));
  const place = (at: number): { left: string } => ({ left: `${shareOf(at) * 100}%` });
  /** Of the marks that share a place, the last is kept. */
  const thinned = <Mark extends { at: number }>(marks: Mark[], most: number): Mark[] => [
    ...new Map(marks.map((mark) => [Math.round(shareOf(mark.at) * most), mark])).values(),
  ];
  const steps = events.filter((event) => event.type === 'step');
  const byNumber = new Map(steps.map((step) => [step.step, step]));
  const alertsLast = events.flatMap(signsOf).sort((a, b) => Number(a.tone === 'bad') - Number(b.tone === 'bad'));
  const placed = landmarks.flatMap((landmark) => {
    const step = byNumber.get(landmark.step);
    return step ? [{ ...landmark, at: step.at, command: step.command }] : [];
  });
  const buttons = Object.keys(LANDMARK_LOOKS)
    .flatMap((wanted) =>
      thinned(
        placed.filter(({ kind }) => kind === wanted),
        MOST_ICONS,
      ),
    )
    .sort((a, b) => a.step - b.step);

  return (
    <div className="scrubber-marks">
      <div aria-hidden>
        {thinned(steps, MOST_TICKS).map(({ at, command }, index) => (
          <i key={index} style={place(at)} title={command.slice(0, LONGEST_TITLE)} />
        ))}
        {thinned(alertsLast, MOST_ICONS).map(({ at, icon: Icon, tone, label, text }, index) => (
          <span key={index} className={tone} style={place(at)} title={`${label}: ${text.slice(0, LONGEST_TITLE)}`}>
            <Icon />
          </span>
        ))}
      </div>
      {buttons.map(({ kind, step, at, text, command }) => {
        const { icon: Icon, tone, label } = LANDMARK_LOOKS[kind];
        const name = `${label}, step ${step}: ${(kind === 'note' ? text : command).slice(0, LONGEST_TITLE)}`;
        return (
          <button
            key={`${kind} ${step}`}
            type="button"
            className={`${tone} landmark-${kind}`}
            style={place(at)}
            aria-label={name}
            title={name}
            onClick={() => onStep(step)}
          >
            <Icon />
          </button>
        );
      })}
    </div>
  );
});
