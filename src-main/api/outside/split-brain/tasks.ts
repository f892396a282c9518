import { AGENT_ID, type Task } from '#shared/protocols/split-brain.ts';

/** What a task's health is the mean of. */
export type Part = 'network' | 'storage' | 'database' | 'cache' | 'tunnel';

export interface Mission {
  /** Its id is that of a drill. */
  task: Task;
  parts: readonly Part[];
  /** Its map has dc3 in place of the two backup links. */
  showsDc3?: true;
}

export const MISSIONS: readonly Mission[] = [
  {
    task: {
      id: 'partition_basic',
      name: 'The Partition',
      difficulty: 1,
      max_steps: 15,
      label: 'BASIC',
      color: '#10b981',
    },
    parts: ['network'],
  },
  {
    task: {
      id: 'replication_storm',
      name: 'Replication Storm',
      difficulty: 2,
      max_steps: 25,
      label: 'STORM',
      color: '#fbbf24',
    },
    parts: ['network', 'storage'],
  },
  {
    task: {
      id: 'split_brain',
      name: 'The Split-Brain',
      difficulty: 3,
      max_steps: 35,
      label: 'SPLIT',
      color: '#ef4444',
    },
    parts: ['network', 'storage', 'database'],
  },
  {
    task: {
      id: 'cascading_deadlock',
      name: 'Cascading Deadlock',
      difficulty: 4,
      max_steps: 35,
      label: 'DEADLOCK',
      color: '#7c3aed',
    },
    parts: ['network', 'cache'],
  },
  {
    task: {
      id: 'regional_wipeout',
      name: 'Regional Wipeout',
      difficulty: 5,
      max_steps: 50,
      label: 'WIPEOUT',
      color: '#b91c1c',
      label_color: '#ff6b6b',
    },
    parts: ['network', 'storage', 'database', 'tunnel'],
    showsDc3: true,
  },
];

export const AGENT = {
  id: AGENT_ID,
  name: 'Split-Brain Collapse',
  icon: '🧠',
  description: 'Three actors take turns to repair a partition between datacenters',
  tasks: MISSIONS.map(({ task }) => task),
};
