import { create } from 'zustand';
import type { EvaluationJob } from '#shared/evaluation.ts';
import type { LoadJob } from '#shared/loadtest.ts';
import type { TrainingJob } from '#shared/training.ts';
import { call } from '../app/api.ts';

export type Tab = 'roster' | 'leaderboard' | 'training' | 'load-test';

interface AgentsState {
  tab: Tab;
  evaluation: EvaluationJob | null;
  training: TrainingJob | null;
  loadTest: LoadJob | null;
}

/** Outlives the screen, as its jobs do. */
export const useAgents = create<AgentsState>(() => ({
  tab: 'roster',
  evaluation: null,
  training: null,
  loadTest: null,
}));

export function showTab(tab: Tab): void {
  useAgents.setState({ tab });
}

/** Call it once. It also finds the jobs that were started before a reload. */
export async function followJobs(): Promise<void> {
  window.brownout.subscribe((push) => {
    if (push.kind === 'evaluation') useAgents.setState({ evaluation: push.job });
    else if (push.kind === 'training') useAgents.setState({ training: push.job });
    else if (push.kind === 'loadtest') useAgents.setState({ loadTest: push.job });
  });
  useAgents.setState({ evaluation: await call('evaluation.get', {}) });
  useAgents.setState({ training: await call('training.get', {}) });
  useAgents.setState({ loadTest: await call('loadtest.get', {}) });
}
