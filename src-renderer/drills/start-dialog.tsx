import { Bot, Dumbbell, GraduationCap, LoaderCircle, type LucideIcon, Presentation, Siren, Users } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { DrillListing } from '#shared/api.ts';
import type { Mode } from '#shared/drill.ts';
import { LARGEST_SEED } from '#shared/limits.ts';
import type { Lineup } from '#shared/team.ts';
import { InputField } from '../components/fields.tsx';
import { Modal } from '../components/modal.tsx';
import { OptionButton } from '../components/option-button.tsx';
import { Prose } from '../components/prose.tsx';
import { COMPANY, type Company, CompanyDialog } from '../crew/company-dialog.tsx';
import { startEpisode, startRoom, useCurrent } from '../playing/current.ts';
import { RoomDialog } from '../room/room-dialog.tsx';
import { DrillFacts } from './drill-card.tsx';

const MODES: { mode: Mode; label: string; icon: LucideIcon; meaning: string }[] = [
  {
    mode: 'practice',
    label: 'Practise',
    icon: Dumbbell,
    meaning: 'The clock waits while you think. Hints are free, and a failed resolve tells you what is still wrong.',
  },
  {
    mode: 'on-call',
    label: 'Go on call',
    icon: Siren,
    meaning: 'The clock runs while you think, and you get one resolve.',
  },
  { mode: 'exam', label: 'Exam', icon: GraduationCap, meaning: 'No hints and no guidance, and you get one resolve.' },
];

const SURPRISE = 'A new incident, made for you. As on a real shift, you learn what it was only when it is over.';

/** With no drill, it starts a surprise. */
export function StartDialog({ drill, onClose }: { drill: DrillListing | null; onClose(): void }): ReactNode {
  const { starting, episode } = useCurrent();
  const seed = useRef<HTMLInputElement>(null);
  const [company, setCompany] = useState<Company | 'room' | null>(null);

  function start(mode: Mode, lineup?: Lineup): void {
    const input = seed.current;
    if (!input?.reportValidity()) return;
    const terms = { mode, seed: input.value === '' ? undefined : input.valueAsNumber };
    if (drill && company === 'room') void startRoom({ drill: drill.id, ...terms });
    else void startEpisode({ drill: drill?.id, ...terms, lineup });
  }

  function choose(chosen: Company | 'room'): void {
    if (seed.current?.reportValidity()) setCompany(chosen);
  }

  return (
    <Modal
      title={drill?.title ?? 'Surprise me'}
      description={<Prose text={drill?.story ?? SURPRISE} />}
      onClose={onClose}
    >
      {drill && <DrillFacts drill={drill} />}
      <div className="options">
        {MODES.map(({ mode, label, icon, meaning }) => (
          <OptionButton key={mode} icon={icon} label={label} disabled={starting} onClick={() => start(mode)}>
            {meaning}
          </OptionButton>
        ))}
        <div className="option-pair">
          <OptionButton icon={Bot} label={COMPANY.watch.label} disabled={starting} onClick={() => choose('watch')}>
            See how it thinks.
          </OptionButton>
          <OptionButton icon={Users} label={COMPANY.team.label} disabled={starting} onClick={() => choose('team')}>
            Lead two specialists.
          </OptionButton>
        </div>
        {drill && (
          <OptionButton
            icon={Presentation}
            label="Run it for a room"
            disabled={starting}
            onClick={() => choose('room')}
          >
            A game master steers it from a second window.
          </OptionButton>
        )}
      </div>
      <InputField
        label="Seed"
        help="Optional. The same seed gives the same incident, so that others can play yours."
        ref={seed}
        className="seed"
        type="number"
        min={0}
        max={LARGEST_SEED}
        placeholder="Random"
      />
      <p className="row starting" role="status">
        {starting && (
          <>
            <LoaderCircle className="accent" />
            {drill ? 'Starting the fleet…' : 'Making an incident, and checking that it can be solved…'}
          </>
        )}
      </p>
      {episode && <p className="muted">The incident you are in will be put aside. You can resume it from History.</p>}
      {company === 'room' && <RoomDialog onStart={start} onClose={() => setCompany(null)} />}
      {company && company !== 'room' && (
        <CompanyDialog
          company={company}
          onStart={(lineup) => start('practice', lineup)}
          onClose={() => setCompany(null)}
        />
      )}
    </Modal>
  );
}
