import './agents.css';
import * as Tabs from '@radix-ui/react-tabs';
import { Dumbbell, Gauge } from 'lucide-react';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import type { AgentListing } from '#shared/agents.ts';
import type { PolicySummary } from '#shared/training.ts';
import { call, useLoaded } from '../app/api.ts';
import { Mark } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { loadCatalogue, type Shelf, shelvesOf } from '../drills/catalogue.ts';
import { EvaluateDialog } from './evaluate-dialog.tsx';
import { EvaluationDialog } from './evaluation-dialog.tsx';
import { EvaluationBanner } from './evaluation-status.tsx';
import { JOB_LOOKS } from './job.tsx';
import { Leaderboard } from './leaderboard.tsx';
import { LoadTest } from './load-test.tsx';
import { Roster } from './roster.tsx';
import { showTab, type Tab, useAgents } from './store.ts';
import { TrainDialog } from './train-dialog.tsx';
import { Training } from './training.tsx';

const USUAL_AGENT = 'heuristic';

type Dialog = { name: 'evaluate'; agent: string } | { name: 'evaluation' | 'train' };

async function loadChoices(): Promise<{ agents: AgentListing[]; policies: PolicySummary[]; shelves: Shelf[] }> {
  const [agents, policies, { drills }] = await Promise.all([
    call('agents.list', {}),
    call('policies.list', {}),
    loadCatalogue(),
  ]);
  return { agents, policies, shelves: shelvesOf(drills) };
}

export function Agents(): ReactNode {
  const { tab, evaluation, training, loadTest } = useAgents();
  // Training that has ended may have saved a policy.
  const loaded = useLoaded(useCallback(() => loadChoices(), [training?.state]));
  const [dialog, setDialog] = useState<Dialog | null>(null);
  const tabs = useRef<HTMLDivElement>(null);
  if (!loaded.value) return <NotLoaded what="the agents" loaded={loaded} />;

  const { agents, policies, shelves } = loaded.value;
  const isEvaluating = evaluation?.state === 'running';
  const isTraining = training?.state === 'running';
  const close = (): void => setDialog(null);

  /** For when the button that had the focus is gone. */
  function focusTab(): void {
    tabs.current?.querySelector<HTMLElement>('[aria-selected="true"]')?.focus();
  }

  function onDeleted(): void {
    loaded.reload();
    focusTab();
  }

  function showEvaluation(): void {
    showTab('leaderboard');
    setDialog({ name: 'evaluation' });
  }

  function evaluate(agent = USUAL_AGENT): void {
    if (isEvaluating) showEvaluation();
    else setDialog({ name: 'evaluate', agent });
  }

  function showTraining(): void {
    showTab('training');
    close();
  }

  function train(): void {
    if (isTraining) showTraining();
    else setDialog({ name: 'train' });
  }

  return (
    <Tabs.Root className="page agents" value={tab} onValueChange={(chosen) => showTab(chosen as Tab)}>
      <header className="row page-header">
        <h1>Agents</h1>
        <p className="muted grow">
          {agents.filter(({ problem }) => problem === null).length} of {agents.length} ready
        </p>
        <Button icon={Dumbbell} onClick={train}>
          Train
        </Button>
        <Button icon={Gauge} onClick={() => evaluate()}>
          Evaluate
        </Button>
      </header>
      <Tabs.List ref={tabs} className="tabs" aria-label="Agents">
        <Tabs.Trigger value="roster">Roster</Tabs.Trigger>
        <Tabs.Trigger value="leaderboard">Leaderboard {isEvaluating && <Mark {...JOB_LOOKS.running} />}</Tabs.Trigger>
        <Tabs.Trigger value="training">Training {isTraining && <Mark {...JOB_LOOKS.running} />}</Tabs.Trigger>
        <Tabs.Trigger value="load-test">
          Load test {loadTest?.state === 'running' && <Mark {...JOB_LOOKS.running} />}
        </Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content className="stack" value="roster" tabIndex={-1}>
        <Roster agents={agents} onEvaluate={evaluate} />
      </Tabs.Content>
      <Tabs.Content className="stack" value="leaderboard" tabIndex={-1}>
        {evaluation && <EvaluationBanner job={evaluation} onOpen={showEvaluation} />}
        <Leaderboard shelves={shelves} onEvaluate={() => evaluate()} />
      </Tabs.Content>
      <Tabs.Content className="stack" value="training" tabIndex={-1}>
        <Training policies={policies} onTrain={train} onEvaluate={evaluate} onDeleted={onDeleted} />
      </Tabs.Content>
      <Tabs.Content className="stack" value="load-test" tabIndex={-1}>
        <LoadTest />
      </Tabs.Content>
      {dialog?.name === 'train' && (
        <TrainDialog shelves={shelves} onStarted={showTraining} onClose={close} restoreFocus={focusTab} />
      )}
      {dialog?.name === 'evaluate' && (
        <EvaluateDialog {...{ agents, shelves }} agent={dialog.agent} onStarted={showEvaluation} onClose={close} />
      )}
      {dialog?.name === 'evaluation' && evaluation && (
        <EvaluationDialog job={evaluation} onClose={close} restoreFocus={focusTab} />
      )}
    </Tabs.Root>
  );
}
