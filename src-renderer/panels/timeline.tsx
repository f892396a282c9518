import './timeline.css';
import {
  BellOff,
  BellRing,
  Flag,
  Keyboard,
  Lightbulb,
  Megaphone,
  MessageCircleQuestionMark,
  MessageSquareReply,
  PhoneCall,
  Presentation,
  Stethoscope,
  StickyNote,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalise } from '#shared/capitalise.ts';
import type { EventOf, TimelineKind } from '#shared/events.ts';
import { type Look, Mark } from '../components/badge.tsx';
import { useLatest } from '../components/latest.tsx';
import { Prose } from '../components/prose.tsx';
import { formatClock } from '../format.ts';

export const TIMELINE_KINDS: Record<TimelineKind, Look> = {
  alert: { label: 'Alert', icon: BellRing, tone: 'bad' },
  recovery: { label: 'Recovery', icon: BellOff, tone: 'good' },
  change: { label: 'Change', icon: Wrench, tone: 'violet' },
  note: { label: 'Note', icon: StickyNote, tone: 'muted' },
  update: { label: 'Update', icon: Megaphone, tone: 'accent' },
  hint: { label: 'Hint', icon: Lightbulb, tone: 'warn' },
  escalation: { label: 'Escalation', icon: PhoneCall, tone: 'accent' },
  diagnosis: { label: 'Diagnosis', icon: Stethoscope, tone: 'accent' },
  answer: { label: 'Answer', icon: MessageSquareReply, tone: 'accent' },
  resolve: { label: 'Resolve', icon: Flag, tone: 'accent' },
  stakeholder: { label: 'Question', icon: MessageCircleQuestionMark, tone: 'warn' },
  handoff: { label: 'Hand-off', icon: Keyboard, tone: 'muted' },
  room: { label: 'Game master', icon: Presentation, tone: 'muted' },
};

export function Timeline({ entries }: { entries: EventOf<'timeline'>[] }): ReactNode {
  const [shown, earlier] = useLatest(entries);
  if (entries.length === 0) {
    return <p className="muted">Alerts, your changes and your updates are listed here as they happen.</p>;
  }
  return (
    <>
      {earlier}
      <ol className="timeline">
        {shown.map(({ at, kind, text }, index) => (
          <li key={index}>
            <time className="muted">{formatClock(at)}</time>
            <Mark {...TIMELINE_KINDS[kind]} />
            <span>{kind === 'change' ? text : <Prose text={kind === 'update' ? capitalise(text) : text} />}</span>
          </li>
        ))}
      </ol>
    </>
  );
}
