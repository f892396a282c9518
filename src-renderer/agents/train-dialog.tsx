import { type ReactNode, useState } from 'react';
import { LARGEST_SEED, LONGEST_TRAINING_MINUTES } from '#shared/limits.ts';
import { type AlgorithmName, USUAL_TRAINING } from '#shared/training.ts';
import { call } from '../app/api.ts';
import { InputField } from '../components/fields.tsx';
import { type FieldReader, RequestForm } from '../components/forms.tsx';
import { Modal } from '../components/modal.tsx';
import type { Shelf } from '../drills/catalogue.ts';
import { ALGORITHMS } from './algorithms.ts';
import { FleetField } from './fields.tsx';

const OFFERED: AlgorithmName[] = ['ppo', 'a2c', 'qlearning'];
const LONGEST_NAME = 64;

interface TrainDialogProps {
  shelves: readonly Shelf[];
  onStarted(): void;
  onClose(): void;
  restoreFocus(): void;
}

export function TrainDialog({ shelves, onStarted, onClose, restoreFocus }: TrainDialogProps): ReactNode {
  const [algorithm, setAlgorithm] = useState<AlgorithmName>('ppo');

  async function start(field: FieldReader): Promise<void> {
    await call('training.start', {
      algorithm,
      drills: field('drills'),
      minutes: Number(field('minutes')),
      seed: Number(field('seed')),
      name: field('name') || undefined,
    });
    onStarted();
  }

  return (
    <Modal
      title="Train a policy"
      description="A learner starts from nothing and plays the fleet’s drills over and over. When the time is up, its policy is saved and joins the roster."
      {...{ onClose, restoreFocus }}
    >
      <RequestForm submitLabel="Start training" onSubmit={start} onClose={onClose}>
        <fieldset className="choices algorithms">
          <legend>Algorithm</legend>
          {OFFERED.map((name) => (
            <label key={name}>
              <input type="radio" name="algorithm" checked={name === algorithm} onChange={() => setAlgorithm(name)} />
              <strong>{ALGORITHMS[name].title}</strong> <span className="muted">{ALGORITHMS[name].about}</span>
            </label>
          ))}
        </fieldset>
        <div className="field-pairs">
          <FleetField name="drills" shelves={shelves} />
          <InputField
            label="Minutes"
            name="minutes"
            type="number"
            required
            min={0.1}
            step={0.1}
            max={LONGEST_TRAINING_MINUTES}
            defaultValue={USUAL_TRAINING.minutes}
          />
          <InputField
            label="Name"
            name="name"
            type="text"
            maxLength={LONGEST_NAME}
            placeholder="Optional"
            help="Letters, digits, - and _"
          />
          <InputField
            label="Seed"
            name="seed"
            type="number"
            required
            min={0}
            max={LARGEST_SEED}
            defaultValue={USUAL_TRAINING.seed}
            help="For the learner’s own chance"
          />
        </div>
      </RequestForm>
    </Modal>
  );
}
