import { CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentListing } from '#shared/agents.ts';
import { Badge, type Look } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Problem } from '../components/problem.tsx';
import { Prose } from '../components/prose.tsx';
import { ALGORITHMS } from './algorithms.ts';

const READY: Look = { label: 'Ready', icon: CircleCheck, tone: 'good' };
const NOT_READY: Look = { label: 'Not ready', icon: CircleX, tone: 'bad' };
const TRAIN_ONE = 'Train makes a policy of your own, which joins this list.';

export function Roster({
  agents,
  onEvaluate,
}: {
  agents: readonly AgentListing[];
  onEvaluate(agent: string): void;
}): ReactNode {
  return (
    <>
      <ul className="card flush roster" aria-label="Agents">
        {agents.map(({ name, description, problem }) => (
          <li key={name}>
            <h2>{name}</h2>
            <p>
              <Prose text={description} />
            </p>
            <Badge {...(problem === null ? READY : NOT_READY)} />
            <Button aria-label={`Evaluate ${name}`} disabled={problem !== null} onClick={() => onEvaluate(name)}>
              Evaluate
            </Button>
            {problem !== null && <Problem text={problem} advice={name in ALGORITHMS ? TRAIN_ONE : undefined} />}
          </li>
        ))}
      </ul>
      <p className="muted footnote">
        Every agent but the reference sees only what a person would see, and acts by typing commands.
      </p>
    </>
  );
}
