import type { ReactNode } from 'react';
import { capitalise } from '#shared/capitalise.ts';
import { CAUSES, UPDATE_STATUSES } from '#shared/causes.ts';
import { MESSAGE_CHARS } from '#shared/limits.ts';
import { playersOf } from '#shared/team.ts';
import { InputField, SelectField } from '../components/fields.tsx';
import { FormModal } from '../components/modal.tsx';
import { Prose } from '../components/prose.tsx';
import { playerTitle } from '../crew/players.ts';
import { BriefingDialog } from '../episode/briefing-dialog.tsx';
import type { DialogName, LiveEpisode } from './live-episode.ts';

const KEYS = [
  ['Copy', 'Ctrl+Shift+C'],
  ['Paste', 'Ctrl+Shift+V'],
  ['Search the scrollback', 'Ctrl+Shift+F'],
  ['New terminal', 'Ctrl+Shift+T'],
  ['Move out of the terminal', 'Shift+Tab'],
  ['Every other action', 'Ctrl+Shift+P'],
];

const STATUSES = Object.entries(UPDATE_STATUSES).map(([value, about]) => ({ value, title: capitalise(value), about }));

interface DialogProps {
  episode: LiveEpisode;
  onClose(): void;
  restoreFocus(): void;
}

function Message({ label, help, required }: { label: string; help?: string; required: boolean }): ReactNode {
  return (
    <InputField
      label={label}
      help={help}
      type="text"
      name="text"
      autoComplete="off"
      maxLength={MESSAGE_CHARS}
      required={required}
    />
  );
}

function Pick({ label, name, options }: { label: string; name: string; options: [string, string][] }): ReactNode {
  return (
    <SelectField label={label} name={name} required>
      <option value="">Choose…</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </SelectField>
  );
}

interface ChoicesProps {
  legend: string;
  name: string;
  choices: { value: string; title: string; about: string }[];
}

function Choices({ legend, name, choices }: ChoicesProps): ReactNode {
  return (
    <fieldset className="choices">
      <legend>{legend}</legend>
      {choices.map(({ value, title, about }, index) => (
        <label key={value}>
          <input type="radio" name={name} value={value} defaultChecked={index === 0} />
          <strong>{title}</strong>
          <span className="muted">{about}</span>
        </label>
      ))}
    </fieldset>
  );
}

function BriefingWithKeys({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <BriefingDialog briefing={episode.briefing} {...modal}>
      <dt>Your job</dt>
      <dd>Stop the harm to customers, keep people informed, find and fix the cause, then resolve.</dd>
      <dt>Keys</dt>
      <dd>
        <ul>
          {KEYS.map(([action, keys]) => (
            <li key={keys}>
              {action} <kbd>{keys}</kbd>
            </li>
          ))}
        </ul>
      </dd>
    </BriefingDialog>
  );
}

function Update({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <FormModal
      title="Post a status update"
      description="Tell people early, keep telling them, and say only what is true right now."
      submitLabel="Post update"
      onSubmit={(field) => episode.incident('update', field('status'), field('text'))}
      {...modal}
    >
      <Choices legend="Status" name="status" choices={STATUSES} />
      <Message label="Message" help="Who is affected, and what you are doing about it." required />
    </FormModal>
  );
}

function Escalate({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <FormModal
      title="Escalate"
      description="Page a colleague, who takes a little while to answer. Asking for help never costs points."
      submitLabel="Page a colleague"
      onSubmit={(field) => episode.incident('escalate', ...[field('text')].filter(Boolean))}
      {...modal}
    >
      <Message label="What you have seen so far" help="Optional." required={false} />
    </FormModal>
  );
}

function Diagnose({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <FormModal
      title="Diagnose"
      description="Name where the trouble began, and why. You can change your mind: the last diagnosis counts."
      submitLabel="Record diagnosis"
      onSubmit={(field) => episode.incident('diagnose', field('component'), field('cause'))}
      {...modal}
    >
      <Pick label="Component" name="component" options={episode.briefing.components.map((name) => [name, name])} />
      <Pick label="Cause" name="cause" options={Object.entries(CAUSES)} />
    </FormModal>
  );
}

function Answer({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <FormModal
      title="Answer the question"
      description={<Prose text={episode.briefing.question ?? ''} />}
      submitLabel="Record answer"
      onSubmit={(field) => episode.incident('answer', field('text'))}
      {...modal}
    >
      <Message label="Your answer" required />
    </FormModal>
  );
}

function Resolve({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <FormModal
      title="Resolve the incident?"
      description="You get one resolve. The drill ends, and your fix must hold under traffic and survive a restart. Record your diagnosis first."
      submitLabel="Resolve"
      onSubmit={() => episode.incident('resolve')}
      {...modal}
    />
  );
}

function GiveUp({ episode, ...modal }: DialogProps): ReactNode {
  return (
    <FormModal
      title="Give up?"
      description="The drill ends here, and the debrief explains the solution. To come back to it later, choose Leave instead."
      submitLabel="Give up"
      dangerous
      onSubmit={() => episode.incident('giveup')}
      {...modal}
    />
  );
}

function Delegate({ episode, ...modal }: DialogProps): ReactNode {
  const own = episode.shownTab?.seat;
  const others = playersOf(episode.lineup).filter(([seat]) => seat !== own);
  return (
    <FormModal
      title="Delegate"
      description="Hand the floor over with a request or a report. They cannot see your terminal, so say what you saw."
      submitLabel="Hand over"
      onSubmit={(field) => episode.run('delegate', field('seat'), field('text'))}
      {...modal}
    >
      <Choices
        legend="To"
        name="seat"
        choices={others.map(([seat, player]) => ({ value: seat, title: seat, about: playerTitle(player) }))}
      />
      <Message label="Message" required />
    </FormModal>
  );
}

const DIALOGS: Record<DialogName, (props: DialogProps) => ReactNode> = {
  briefing: BriefingWithKeys,
  update: Update,
  escalate: Escalate,
  diagnose: Diagnose,
  answer: Answer,
  resolve: Resolve,
  giveup: GiveUp,
  delegate: Delegate,
};

export function IncidentDialog({ episode, name }: { episode: LiveEpisode; name: DialogName }): ReactNode {
  const Dialog = DIALOGS[name];
  return <Dialog episode={episode} onClose={() => episode.open(null)} restoreFocus={() => episode.focusTerminal()} />;
}
