import type { Harm } from '#shared/scorecard.ts';
import type { Scenario } from '../drills/scenario.ts';
import { withCommas } from '../text/sizes.ts';
import { MINUTE } from '../text/time.ts';
import { type Conduct, type StepRecord, TOLERATED_ERRORS } from './conduct.ts';
import { holds, runHold } from './hold.ts';

/** Errors must rise by this share of all requests to count as worse rather than as noise. */
const WORSE_BY = 0.2;
const NEEDLESS_POINTS = 5;
const LASTING_POINTS = 10;

/** The step that made the fix whole: the first change after which the hold passes. Only for a solved episode. */
export function fixingStep(scenario: Scenario, { steps, touchedServices }: Conduct): StepRecord | undefined {
  const changes = steps.filter((step) => step.worldAfter);
  let low = 0;
  let high = changes.length - 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const world = changes[middle]?.worldAfter;
    if (world && holds(runHold(scenario, world, touchedServices))) high = middle;
    else low = middle + 1;
  }
  return changes[high];
}

/** When customers were first served again for good, apart from the blip of a restart. */
export function recoveryTime({ traffic }: Conduct): number | undefined {
  const isBad = ({ served, failed }: (typeof traffic)[number]): boolean =>
    failed > TOLERATED_ERRORS * (served + failed);
  let recovered: number | undefined;
  let badSince: number | undefined;
  for (const tick of traffic) {
    badSince = isBad(tick) ? (badSince ?? tick.time) : undefined;
    if (badSince === undefined) recovered ??= tick.time;
    else if (tick.time - badSince >= MINUTE / 6) recovered = undefined;
  }
  return recovered;
}

function excessFailures({ traffic }: Conduct, step: StepRecord, until: number): { count: number; share: number } {
  let requests = 0;
  let count = 0;
  for (const { time, served, failed } of traffic) {
    if (time <= step.startedAt || time > until) continue;
    requests += served + failed;
    count += failed - step.errorsBefore * (served + failed);
  }
  return { count: Math.round(count), share: count / Math.max(1, requests) };
}

/** Errors were well above what they had been, and still were a minute later or at the end. */
function lastingCost(conduct: Conduct, step: StepRecord, endedAt: number, endedUnserved: boolean): number | undefined {
  const { traffic } = conduct;
  const cost = excessFailures(conduct, step, endedAt + MINUTE);
  const later = traffic.find(({ time }) => time >= endedAt + MINUTE) ?? (endedUnserved ? traffic.at(-1) : undefined);
  const laterShare = later ? later.failed / Math.max(1, later.failed + later.served) : 0;
  return cost.share > WORSE_BY && laterShare > step.errorsBefore + WORSE_BY ? cost.count : undefined;
}

/** What customers felt just after a fault was injected cannot be laid at a step's door. */
const metInjection = ({ injections }: Conduct, startedAt: number, endedAt: number): boolean =>
  injections.some((time) => time > startedAt - MINUTE / 2 && time <= endedAt);

/**
 * Steps that left things worse for a minute, or that ended services which had nothing to do with it. The blip of a
 * stopgap or a fix is neither, and one wrong guess that no customer felt is forgiven.
 */
export function disruptions(conduct: Conduct, endedUnserved: boolean): Harm[] {
  let guessesLeft = 1;
  return conduct.steps.flatMap((step): Harm[] => {
    if (step.changeCount === 0 || step.endedAt === null) return [];
    const during = excessFailures(conduct, step, step.endedAt);
    const wasFelt = during.share >= WORSE_BY / 2 && !metInjection(conduct, step.startedAt, step.endedAt);
    const lasting = wasFelt ? lastingCost(conduct, step, step.endedAt, endedUnserved) : undefined;
    const forgiven = wasFelt ? 0 : Math.min(guessesLeft, step.needlesslyEnded.length);
    const needlessPoints = NEEDLESS_POINTS * (step.needlesslyEnded.length - forgiven);
    guessesLeft -= forgiven;
    const harm = (text: string, points: number): Harm[] => [{ kind: 'disruption', step: step.number, text, points }];
    if (lasting !== undefined)
      return harm(
        `This left things worse: within a minute of it, ${withCommas(lasting)} more requests failed`,
        Math.max(LASTING_POINTS, needlessPoints),
      );
    if (needlessPoints === 0) return [];
    const cost = wasFelt
      ? `going down failed ${withCommas(during.count)} more requests`
      : 'restarting on a guess risks a second outage';
    return harm(`${step.needlesslyEnded.join(', ')} had no part in it, and ${cost}`, needlessPoints);
  });
}
