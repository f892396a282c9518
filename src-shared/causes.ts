/** What a player picks from in `incident diagnose`. The list is the same in every drill, so it gives nothing away. */
export const CAUSES = {
  crashed: 'A process crashed or was killed',
  stopped: 'A service was stopped and not started again',
  hung: 'A process is running but no longer does its job',
  'disk-full': 'A disk ran out of space or inodes',
  'memory-leak': 'A process leaks memory',
  'resource-hog': 'Another job takes the memory or CPU',
  limit: 'A limit or pool is exhausted',
  'bad-config': 'A setting is wrong',
  'bad-release': 'A release has a bug',
  permissions: 'An owner, mode or right is wrong',
  'missing-file': 'A file is missing',
  credentials: 'A secret or certificate is wrong or has expired',
  dns: 'A name does not resolve, or resolves wrongly',
  network: 'Traffic is blocked or lost on the way',
  overload: 'There is more demand than capacity',
  lock: 'Something holds a lock',
  'bad-data': 'Stored data or a message is corrupt',
  replication: 'Replicas lag or disagree',
  clock: 'A clock is wrong',
  attack: 'Someone is trying to break in',
  nothing: 'Nothing is wrong',
} as const;

export type Cause = keyof typeof CAUSES;

export function isCause(word: string): word is Cause {
  return Object.hasOwn(CAUSES, word);
}

/** The statuses of `incident update`, as on a public status page. */
export const UPDATE_STATUSES = {
  investigating: 'Something is wrong and we are looking for the cause',
  identified: 'We know the cause',
  monitoring: 'Customers are served again and we are watching',
  resolved: 'The cause is gone',
} as const;

export type UpdateStatus = keyof typeof UPDATE_STATUSES;
