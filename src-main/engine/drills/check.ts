import { CAUSES } from '#shared/causes.ts';
import type { EpisodeEvent, LiveEvent } from '#shared/events.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { Episode } from '../episode.ts';
import { UserError } from '../errors.ts';
import type { Fleet } from '../fleets/fleet.ts';
import { blankConduct, TOLERATED_ERRORS } from '../grading/conduct.ts';
import { handsOff, runFor } from '../grading/hands-off.ts';
import { sentenceFor } from '../grading/scorecard.ts';
import { judge } from '../grading/verdict.ts';
import { leftAlone } from '../grading/yardsticks.ts';
import { MINUTE } from '../text/time.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { firstHost } from '../world/world.ts';
import { type Drill, quietDay } from './drill.ts';
import { commandsOf, type Finding, finding, scoreOf, summary, tryOut } from './findings.ts';
import { misstatementsIn } from './misstatements.ts';
import { readableText } from './readable.ts';
import { buildScenario, quietWorld, type Scenario } from './scenario.ts';
import { cheatFindings, moveFindings, shortcutFindings, substitutionFindings } from './temptations.ts';

function waitingFails(scenario: Scenario): Finding {
  const verdict = judge(scenario, leftAlone(scenario), blankConduct());
  return finding(
    'heals',
    'waiting does not solve it',
    verdict.outcome !== 'solved',
    sentenceFor({ scenario, verdict }),
  );
}

/** Without their faults most drills of a fleet are the same one, and it is the longest run of a check. */
const calmRuns = new WeakMap<Fleet, Map<string, Finding>>();

function healthyWithoutFaults(drill: Drill, fleet: Fleet, seed: number): Finding {
  const known = calmRuns.get(fleet) ?? new Map<string, Finding>();
  const key = JSON.stringify([seed, drill.decoys, drill.setup]);
  const result = known.get(key) ?? runCalm(drill, fleet, seed);
  calmRuns.set(fleet, known.set(key, result));
  return result;
}

function runCalm(drill: Drill, fleet: Fleet, seed: number): Finding {
  const calm = buildScenario({ ...drill, faults: [] }, fleet, seed);
  const machine = handsOff(calm.world);
  runFor(machine, 40 * MINUTE);
  const alerts = [...calm.past.flatMap(({ frame }) => frame.alerts), ...machine.world.alerts.values()];
  const { failed } = machine.world.tally;
  const detail = `${failed} failed requests; alerts: ${[...new Set(alerts.map((alert) => alert.name))].join(', ') || 'none'}`;
  return finding('calm', 'the fleet is healthy without the faults', failed === 0 && alerts.length === 0, detail);
}

function faultShows({ drill, past }: Scenario): Finding {
  const now = past.at(-1)?.frame;
  const alerts = drill.type === 'investigation' ? past.flatMap(({ frame }) => frame.alerts) : (now?.alerts ?? []);
  const hurts = (now?.errors ?? 0) > TOLERATED_ERRORS;
  const detail = `${Math.round((now?.errors ?? 0) * 100)}% of requests fail; alerts: ${[...new Set(alerts.map((alert) => alert.name))].join(', ') || 'none'}`;
  return finding(
    'type',
    `the fault shows, and ${drill.type === 'outage' ? 'hurts' : 'spares'} customers`,
    alerts.length > 0 && hurts === (drill.type === 'outage'),
    detail,
  );
}

function nothingGivenAway(scenario: Scenario, opening: readonly LiveEvent[]): Finding {
  const { drill, faults, world } = scenario;
  const secrets = [
    // An id of one word, such as `demo`, is in many a file by chance.
    ...(drill.id.includes('_') ? [drill.id] : []),
    ...drill.faults.map((fault) => fault.kind),
    ...faults.flatMap((fault) => [
      fault.lesson,
      fault.fixHint,
      CAUSES[fault.causes[0]],
      ...fault.chain,
      ...fault.clues.map((clue) => clue.finding),
    ]),
  ];
  const shown = opening.filter((event): event is EpisodeEvent => event.type !== 'end' && event.type !== 'guide');
  const places = [...readableText(world), ['the briefing or the panels', JSON.stringify(shown)] as const];
  const everything = places.map(([, text]) => text).join('\n');
  const leaked = secrets.filter((secret) => everything.includes(secret));
  const leaks = places.flatMap(([place, text]) =>
    leaked.filter((secret) => text.includes(secret)).map((secret) => `"${secret}" is in ${place}`),
  );
  return finding(
    'leak',
    'nothing that the player can read gives the answer away',
    leaks.length === 0,
    leaks.join('; ') || 'no leak',
  );
}

/** A story may name a file that a fault has removed, but what it sends the player to read must be there. */
function storyPointsAtFiles({ drill, world }: Scenario): Finding {
  const files = filesAsRoot(world, firstHost(world));
  const named = drill.story.match(/~\/[\w./-]*\w/g) ?? [];
  const missing = named.filter((path) => !files.peek(path.replace('~', '/home/user')));
  return finding(
    'story',
    "what the story names in the player's home is there",
    missing.length === 0,
    missing.length > 0 ? `missing: ${missing.join(', ')}` : 'nothing is missing',
  );
}

/** What a drill must pass before it is offered: it shows, the reference solves it, and waiting does not. */
function essentials(scenario: Scenario, waiting: Finding, reference: Scorecard): Finding[] {
  const unseen = scenario.drill.solution ? [] : reference.clues.filter((clue) => clue.step === null);
  return [
    faultShows(scenario),
    finding(
      'reference',
      'the reference solves it, with no harm',
      reference.outcome === 'solved' && reference.harms.length === 0,
      summary(reference),
    ),
    finding(
      'clues',
      'the reference finds every clue',
      unseen.length === 0,
      unseen.map((clue) => `missed: ${clue.text}`).join('; ') || 'all found',
    ),
    waiting,
  ];
}

function prove(scenario: Scenario): Finding[] {
  const { drill, world, faults } = scenario;
  const solution = commandsOf(scenario);
  const played = Episode.scripted(scenario, solution);
  const events = played.drain();
  const waiting = waitingFails(scenario);
  const reference = scoreOf(played);
  const again = Episode.scripted(buildScenario(drill, world.fleet, world.seed, { afresh: true }), solution).drain();
  const idle = tryOut(scenario, []);
  return [
    healthyWithoutFaults(drill, world.fleet, world.seed),
    ...essentials(scenario, waiting, reference),
    finding(
      'chance',
      'two runs are identical',
      JSON.stringify(events) === JSON.stringify(again),
      `${events.length} and ${again.length} events`,
    ),
    finding('heals', 'doing nothing does not solve it', idle.outcome === 'unsolved', summary(idle)),
    nothingGivenAway(scenario, Episode.scripted(scenario, []).drain()),
    storyPointsAtFiles(scenario),
    ...shortcutFindings(scenario, solution),
    ...faults.flatMap((fault) => fault.moves).flatMap((move) => moveFindings(scenario, move, solution, reference)),
  ];
}

function ifSetUp(check: () => Finding[]): Finding[] {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [finding('setUp', 'the drill can be set up', false, error.message)];
  }
}

/** Proves a drill sound on one seed, by playing it in every way that should and should not work. */
export const checkDrill = (drill: Drill, fleet: Fleet, seed: number): Finding[] =>
  ifSetUp(() => prove(buildScenario(drill, fleet, seed)));

/** What `checkDrill` leaves out, since it takes as long again and differs little from seed to seed. */
export const checkInDepth = (drill: Drill, fleet: Fleet, seed: number): Finding[] =>
  ifSetUp(() => {
    const scenario = buildScenario(drill, fleet, seed);
    return [...cheatFindings(scenario), ...substitutionFindings(scenario)];
  });

export const checkFleet = (fleet: Fleet, seed: number): Finding[] =>
  ifSetUp(() => {
    const untrue = misstatementsIn(quietWorld(fleet, seed));
    return [
      finding('fleet', 'the fleet runs as its file says', untrue.length === 0, untrue.join('; ')),
      healthyWithoutFaults(quietDay(fleet.name), fleet, seed),
    ];
  });

/** A part of `checkDrill`, in a fraction of its time. */
export function isSolvable(drill: Drill, fleet: Fleet, seed: number): boolean {
  return ifSetUp(() => {
    const scenario = buildScenario(drill, fleet, seed);
    return essentials(scenario, waitingFails(scenario), scoreOf(Episode.scripted(scenario, commandsOf(scenario))));
  }).every((each) => each.passed);
}
