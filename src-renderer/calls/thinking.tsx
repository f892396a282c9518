import './calls.css';
import { Hourglass } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { visibleText } from '#shared/escapes.ts';
import { Spinner } from '../crew/crew-controls.tsx';
import type { Stream } from './stream.ts';

/** The trace has the rest. */
const SHOWN_CHARS = 4000;
const COUNTDOWN_TICK_MS = 250;

const tailOf = (text: string): string =>
  visibleText(text.length > SHOWN_CHARS ? `…${text.slice(-SHOWN_CHARS)}` : text).trim();

function Countdown({ until }: { until: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), COUNTDOWN_TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return `${Math.max(0, Math.ceil((until - now) / 1000))} s`;
}

interface ThinkingProps {
  who: string;
  stream: Stream;
  /** Shows that it thinks or waits, but not what it says. */
  discreet?: boolean;
}

/** A reply as it arrives. It is not read out word by word. */
export function Thinking({ who, stream: { text, reasoning, wait, fallback }, discreet }: ThinkingProps): ReactNode {
  return (
    <div className="thinking" aria-live="off">
      <p className="row">
        {wait ? <Hourglass className="warn" /> : <Spinner />}
        <strong>
          {who} {wait ? 'tries again in ' : 'is thinking…'}
          {wait && <Countdown key={wait.until} until={wait.until} />}
        </strong>
      </p>
      {fallback !== null && <p className="warn">On the fallback endpoint, {fallback}</p>}
      {wait && <p className="warn">{visibleText(wait.reason)}</p>}
      {!discreet && reasoning && <p className="said muted">{tailOf(reasoning)}</p>}
      {!discreet && text && <p className="said">{tailOf(text)}</p>}
    </div>
  );
}
