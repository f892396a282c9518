import { CircleCheck, Hourglass, Send, Zap } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { PERSON_NAME_CHARS, STAKEHOLDER_QUESTION_CHARS } from '#shared/limits.ts';
import type { Backstage } from '#shared/room.ts';
import type { RoomInput } from '#shared/terminal.ts';
import { type Look, Mark } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { InputField, SelectField } from '../components/fields.tsx';
import { formatClock } from '../format.ts';

const ANSWERED: Look = { label: 'Answered', icon: CircleCheck, tone: 'good' };
const WAITING: Look = { label: 'Waiting', icon: Hourglass, tone: 'warn' };

interface Sender {
  /** Says whether it was taken. */
  send(input: RoomInput): Promise<boolean>;
}

export function QuestionForm({ questions, send }: Sender & Pick<Backstage, 'questions'>): ReactNode {
  const [from, setFrom] = useState('Support');
  const [asks, setAsks] = useState('');

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (await send({ kind: 'stakeholder', from, asks })) setAsks('');
  }

  return (
    <form className="card stack" onSubmit={submit}>
      <h2>A stakeholder asks</h2>
      <InputField
        label="From"
        required
        maxLength={PERSON_NAME_CHARS}
        value={from}
        onChange={(event) => setFrom(event.target.value)}
      />
      <InputField
        label="Question"
        help="The players answer with a status update."
        required
        maxLength={STAKEHOLDER_QUESTION_CHARS}
        placeholder="When will checkout be back?"
        value={asks}
        onChange={(event) => setAsks(event.target.value)}
      />
      <Button type="submit" icon={Send}>
        Send the question
      </Button>
      {questions.length > 0 && (
        <ul className="game-master-list">
          {questions.map((question, index) => (
            <li key={index}>
              <Mark {...(question.answeredInStep === null ? WAITING : ANSWERED)} />
              <span>
                {question.from}: {question.asks}{' '}
                <span className="muted">
                  · {formatClock(question.at)}
                  {question.answeredInStep !== null && `, answered in step ${question.answeredInStep}`}
                </span>
              </span>
            </li>
          ))}
        </ul>
      )}
    </form>
  );
}

export function InjectForm({ injectable, send }: Sender & Pick<Backstage, 'injectable'>): ReactNode {
  const [token, setToken] = useState('');

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (await send({ kind: 'inject', fault: Number(token) })) setToken('');
  }

  return (
    <form className="card stack" onSubmit={submit}>
      <h2>Inject a fault</h2>
      {injectable.length === 0 ? (
        <p className="muted">No fault can be injected into this drill.</p>
      ) : (
        <>
          <SelectField
            label="Fault"
            help="The players are not told. They must fix it too to solve the drill."
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          >
            <option value="">Choose…</option>
            {injectable.map((fault) => (
              <option key={fault.token} value={fault.token}>
                {fault.label}
              </option>
            ))}
          </SelectField>
          <Button type="submit" icon={Zap}>
            Inject
          </Button>
        </>
      )}
    </form>
  );
}
