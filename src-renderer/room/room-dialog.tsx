import { Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Mode } from '#shared/drill.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';
import { SelectField } from '../components/fields.tsx';
import { FormModal } from '../components/modal.tsx';

export function RoomDialog({ onStart, onClose }: { onStart(mode: Mode): void; onClose(): void }): ReactNode {
  return (
    <FormModal
      title="Run it for a room"
      description="A second window opens for the game master, who sees the cause and can pause, inject a fault or send a question. Players pass the keyboard with “incident handoff NAME”. It does not count towards your own progress."
      submitLabel="Start"
      onSubmit={(field) => onStart(field('mode') === 'on-call' ? 'on-call' : 'practice')}
      onClose={onClose}
    >
      <SelectField label="Clock" name="mode">
        <option value="practice">Waits while the room thinks</option>
        <option value="on-call">Runs all the time, with one resolve</option>
      </SelectField>
    </FormModal>
  );
}

export function GameMasterButton({ id }: { id: string }): ReactNode {
  return (
    <Button look="quiet" icon={Presentation} onClick={() => call('room.open', { id }).catch(reportError)}>
      Game master
    </Button>
  );
}
