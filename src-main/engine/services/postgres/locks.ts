import type { PostgresState, Session } from './state.ts';

/** From weakest to strongest. */
export const LOCK_MODES = [
  'AccessShare',
  'RowShare',
  'RowExclusive',
  'ShareUpdateExclusive',
  'Share',
  'ShareRowExclusive',
  'Exclusive',
  'AccessExclusive',
] as const;
export type LockMode = (typeof LOCK_MODES)[number];

/** For each mode, an X under the modes that it excludes. */
const CONFLICTS: Readonly<Record<LockMode, string>> = {
  AccessShare: '.......X',
  RowShare: '......XX',
  RowExclusive: '....XXXX',
  ShareUpdateExclusive: '...XXXXX',
  Share: '..XX.XXX',
  ShareRowExclusive: '..XXXXXX',
  Exclusive: '.XXXXXXX',
  AccessExclusive: 'XXXXXXXX',
};

export interface Lock {
  relation: number;
  mode: LockMode;
  granted: boolean;
  /** Its place in the queue, and when it joined. */
  order: number;
  at: number;
}

const excludes = (a: LockMode, b: LockMode): boolean => CONFLICTS[a][LOCK_MODES.indexOf(b)] === 'X';

/** Those who hold what `wanted` excludes, or wait for it further up the queue. A holder does not queue. */
export function standingBefore(
  { sessions }: PostgresState,
  wanted: Pick<Lock, 'relation' | 'mode' | 'order'>,
  asker?: Session,
): Session[] {
  const isHolder = asker?.locks.some(({ relation, granted }) => granted && relation === wanted.relation);
  const isInTheWay = ({ relation, mode, granted, order }: Lock): boolean =>
    relation === wanted.relation && excludes(mode, wanted.mode) && (granted || (!isHolder && order < wanted.order));
  return sessions.filter((other) => other !== asker && other.locks.some(isInTheWay));
}

export const awaitedLock = (session: Session): Lock | undefined => session.locks.find(({ granted }) => !granted);
export const isWaiting = (session: Session): boolean => session.waitsForRowOf !== null || Boolean(awaitedLock(session));

export function blockersOf(state: PostgresState, session: Session): Session[] {
  const wanted = awaitedLock(session);
  return wanted
    ? standingBefore(state, wanted, session)
    : state.sessions.filter(({ pid }) => pid === session.waitsForRowOf);
}

/** Takes the lock or joins its queue. Says whether the session has it. */
export function requestLock(
  state: PostgresState,
  session: Session,
  relation: number,
  mode: LockMode,
  now: number,
): boolean {
  let lock = session.locks.find((held) => held.relation === relation && held.mode === mode);
  if (!lock) {
    lock = { relation, mode, granted: false, order: state.lockRequests++, at: now };
    session.locks.push(lock);
  }
  lock.granted ||= standingBefore(state, lock, session).length === 0;
  return lock.granted;
}

export function isDeadlocked(state: PostgresState, session: Session): boolean {
  const reached = new Set(blockersOf(state, session));
  for (const other of reached) for (const next of blockersOf(state, other)) reached.add(next);
  return reached.has(session);
}
