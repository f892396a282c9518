import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PolicySummary, TrainingRecord } from '#shared/training.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Button, IconButton } from '../components/button.tsx';
import { FormModal } from '../components/modal.tsx';
import { Problem } from '../components/problem.tsx';
import { formatClock, formatNumber, formatPercent } from '../format.ts';
import { ALGORITHMS } from './algorithms.ts';

function Provenance({ training: { command, seed, figures } }: { training: TrainingRecord }): ReactNode {
  const facts = {
    Solved: formatPercent(figures.solveRate),
    Score: figures.meanScore.toFixed(1),
    Episodes: formatNumber(figures.episodes),
    Steps: formatNumber(figures.steps),
    Time: formatClock(figures.seconds * 1000),
    Seed: seed,
  };
  return (
    <>
      <dl>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <code className="muted">{command}</code>
    </>
  );
}

interface PoliciesProps {
  policies: readonly PolicySummary[];
  onEvaluate(agent: string): void;
  onDeleted(): void;
}

export function Policies({ policies, onEvaluate, onDeleted }: PoliciesProps): ReactNode {
  const [deleting, setDeleting] = useState<string | null>(null);
  const ownFirst = policies.toSorted((a, b) => Number(a.isShipped) - Number(b.isShipped));
  return (
    <>
      <div className="row policies-heading">
        <h2>Saved policies</h2>
        <p className="muted">The rate and the score are of the last episodes of training.</p>
      </div>
      <ul className="card flush policies" aria-label="Saved policies">
        {ownFirst.map((policy) => (
          <li key={policy.path}>
            <div className="policy-name">
              <h3>{policy.name}</h3>
              <p className="muted">
                {'algorithm' in policy && `${ALGORITHMS[policy.algorithm].title} · `}
                {policy.isShipped ? 'built in' : 'yours'}
              </p>
            </div>
            {'problem' in policy ? (
              <Problem text={policy.problem} advice={policy.isShipped ? undefined : 'Delete it, and train another.'} />
            ) : (
              <Provenance training={policy.training} />
            )}
            <div className="row policy-actions">
              {!policy.isShipped && (
                <IconButton icon={Trash2} label={`Delete ${policy.name}`} onClick={() => setDeleting(policy.name)} />
              )}
              {'agent' in policy && (
                <Button aria-label={`Evaluate ${policy.name}`} onClick={() => onEvaluate(policy.agent)}>
                  Evaluate
                </Button>
              )}
            </div>
          </li>
        ))}
      </ul>
      {deleting !== null && (
        <FormModal
          title="Delete this policy?"
          description={`“${deleting}” will be deleted, and leave the roster and the leaderboard. Its episodes stay in History. This cannot be undone.`}
          submitLabel="Delete"
          dangerous
          onSubmit={() => call('policies.delete', { name: deleting }).then(onDeleted, reportError)}
          onClose={() => setDeleting(null)}
        />
      )}
    </>
  );
}
