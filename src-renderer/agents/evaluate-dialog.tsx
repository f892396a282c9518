import { type ReactNode, useState } from 'react';
import type { AgentListing } from '#shared/agents.ts';
import { LARGEST_SEED, WINDOW_EVALUATION_SEEDS } from '#shared/limits.ts';
import { call } from '../app/api.ts';
import { InputField, SelectField } from '../components/fields.tsx';
import { RequestForm } from '../components/forms.tsx';
import { Modal } from '../components/modal.tsx';
import type { Shelf } from '../drills/catalogue.ts';
import { formatCount } from '../format.ts';
import { drillCount, FleetField } from './fields.tsx';

const USUAL_SEEDS = 5;

interface EvaluateDialogProps {
  agent: string;
  agents: readonly AgentListing[];
  shelves: readonly Shelf[];
  onStarted(): void;
  onClose(): void;
}

function optionsOf(agents: readonly AgentListing[]): ReactNode {
  return agents.map(({ name, problem }) => (
    <option key={name} value={name} disabled={problem !== null}>
      {problem === null ? name : `${name} (not ready)`}
    </option>
  ));
}

export function EvaluateDialog({ agent: first, agents, shelves, onStarted, onClose }: EvaluateDialogProps): ReactNode {
  const [agent, setAgent] = useState(first);
  const [chosenRival, setRival] = useState('');
  const [drills, setDrills] = useState(shelves[0]?.fleet ?? '');
  const [seeds, setSeeds] = useState(String(USUAL_SEEDS));
  const [firstSeed, setFirstSeed] = useState('1');
  const rival = chosenRival === agent ? '' : chosenRival;
  const players = rival === '' ? [agent] : [agent, rival];
  const episodes = players.length * drillCount(shelves, drills) * Math.max(0, Math.floor(Number(seeds)));

  async function start(): Promise<void> {
    await call('evaluation.start', { agents: players, drills, firstSeed: Number(firstSeed), seeds: Number(seeds) });
    onStarted();
  }

  return (
    <Modal
      title="Evaluate an agent"
      description="It plays each drill on each seed, as an exam. A rival plays the same ones."
      onClose={onClose}
    >
      <RequestForm submitLabel="Start" onSubmit={start} onClose={onClose}>
        <div className="field-pairs">
          <SelectField label="Agent" value={agent} onChange={(event) => setAgent(event.target.value)}>
            {optionsOf(agents)}
          </SelectField>
          <SelectField label="Rival" value={rival} onChange={(event) => setRival(event.target.value)}>
            <option value="">None</option>
            {optionsOf(agents.filter(({ name }) => name !== agent))}
          </SelectField>
          <FleetField shelves={shelves} value={drills} onChange={(event) => setDrills(event.target.value)} />
          <div className="field-pairs">
            <InputField
              label="Seeds"
              type="number"
              required
              min={1}
              max={WINDOW_EVALUATION_SEEDS}
              value={seeds}
              onChange={(event) => setSeeds(event.target.value)}
            />
            <InputField
              label="Starting at"
              type="number"
              required
              min={0}
              max={LARGEST_SEED}
              value={firstSeed}
              onChange={(event) => setFirstSeed(event.target.value)}
            />
          </div>
        </div>
        <p className="muted">That is {formatCount(episodes, 'episode')}. Each is kept in History.</p>
      </RequestForm>
    </Modal>
  );
}
