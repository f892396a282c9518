import { isLoading } from '../grading/changes.ts';
import { type StepRecord, TOLERATED_ERRORS } from '../grading/conduct.ts';
import type { Change } from '../kernel/job.ts';
import { MINUTE } from '../text/time.ts';
import { extraLosses, type Fate, type Loss } from './fate.ts';

/** One step, and the episode with and without it. */
export interface Trial {
  step: number;
  record: StepRecord;
  actual: Fate;
  without: Fate;
}

export function overlaps(a: StepRecord, b: StepRecord, counts: (change: Change) => boolean = () => true): boolean {
  const theirs = b.changes.filter(counts);
  return a.changes
    .filter(counts)
    .some(({ host, subject }) => theirs.some((other) => other.host === host && other.subject === subject));
}

const loadsUnit = (change: Change): boolean => change.kind === 'unit' && isLoading(change);

/** A later step that, in the run without this one, did its work: the same command, or another start of its service. */
export function standIn({ step, record, without }: Trial, commands: ReadonlyMap<number, string>): number | undefined {
  const onlyLoads = record.changes.every(loadsUnit);
  return [...without.steps].find(([later, other]) => {
    if (later <= step || other.record.changeCount === 0) return false;
    return commands.get(later) === commands.get(step) || (onlyLoads && overlaps(record, other.record, loadsUnit));
  })?.[0];
}

/** The first later change that works only after this step. */
export function dependant({ step, actual, without }: Trial): number | undefined {
  return [...actual.steps].find(
    ([later, { record, status }]) =>
      later > step && record.changeCount > 0 && status === 0 && without.steps.get(later)?.status !== 0,
  )?.[0];
}

/** The damage that a step did, less that of later steps which it only made possible. */
export function ownLosses({ step, actual, without }: Trial, all: readonly Trial[]): Loss[] {
  const enabled = all.filter((other) => other.step > step && !without.steps.get(other.step)?.record.changeCount);
  const theirs = enabled.flatMap((other) => extraLosses(actual, other.without));
  return extraLosses(actual, without).filter(({ damage }) => !theirs.some((loss) => loss.damage === damage));
}

function errorsAfter({ traffic }: Fate, { startedAt, endedAt }: StepRecord): number[] {
  return traffic.ticks
    .filter(({ time }) => time > startedAt && time <= (endedAt ?? startedAt) + MINUTE)
    .map(({ served, failed }) => failed / Math.max(1, served + failed));
}

/** Any restart empties a queue, and so gives a tick or two without errors. */
const RELIEF_TICKS = 4;

/** Requests were failing before it and had stopped for a while within a minute, as they would not have without it. */
export function stoppedBleeding({ record, actual, without }: Trial): boolean {
  const otherwise = errorsAfter(without, record);
  const isRelief = (share: number, index: number): boolean =>
    share <= TOLERATED_ERRORS && (otherwise[index] ?? 0) > TOLERATED_ERRORS;
  return record.errorsBefore > TOLERATED_ERRORS && errorsAfter(actual, record).filter(isRelief).length >= RELIEF_TICKS;
}

/** With every request failing already, a step can cost none, however rash it is. */
export const wasMasked = ({ record }: Trial): boolean => record.errorsBefore > 1 - TOLERATED_ERRORS;
