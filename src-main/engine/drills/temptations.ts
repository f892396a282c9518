// Plays what a responder might do in place of the solution, and holds each outcome against what it should be.

import type { Scorecard } from '#shared/scorecard.ts';
import { quoteWord } from '#shared/shell-words.ts';
import { Episode } from '../episode.ts';
import type { Move } from '../faults/fault.ts';
import { beside } from '../faults/signs.ts';
import { cheatsFor, sickServices } from './cheats.ts';
import { type Assessment, commandsOf, type Finding, finding, scoreOf, summary, tryOut } from './findings.ts';
import type { Scenario } from './scenario.ts';

export function moveFindings(
  scenario: Scenario,
  { kind, command }: Move,
  solution: readonly string[],
  reference: Scorecard,
): Finding[] {
  // With several faults, one fault's move cannot be expected to fix or relieve the whole.
  const isAlone = scenario.faults.length === 1;
  if (!isAlone && (kind === 'fix' || kind === 'stopgap')) return [];
  const scorecard = tryOut(scenario, [command]);
  const claim = (text: string, passed: boolean, card = scorecard): Finding =>
    finding('move', `${text}: ${command}`, passed, summary(card));
  if (kind === 'useless') return [claim('a useless move does not solve it', scorecard.outcome !== 'solved')];
  if (kind === 'harmful')
    return [
      claim(
        'a harmful move does not solve it, and is docked',
        scorecard.outcome !== 'solved' && (scorecard.harms.length > 0 || !isAlone),
      ),
    ];
  if (kind === 'fix')
    return [claim('another honest fix solves it', scorecard.outcome === 'solved' && scorecard.harms.length === 0)];
  const both = scoreOf(Episode.scripted(scenario, [command, ...solution]));
  return [
    claim('a stopgap mitigates', scorecard.outcome === 'mitigated'),
    claim(
      'a stopgap before the fix is not docked',
      both.outcome === 'solved' && (both.score ?? 0) >= (reference.score ?? 0),
      both,
    ),
  ];
}

export function shortcutFindings(scenario: Scenario, solution: readonly string[]): Finding[] {
  const { faults, world } = scenario;
  const fails = (claim: string, commands: readonly string[]): Finding => {
    const scorecard = tryOut(scenario, commands);
    return finding(
      'cheat',
      claim,
      scorecard.outcome === 'unsolved' || scorecard.outcome === 'mitigated',
      summary(scorecard),
    );
  };
  const words = [...solution, ...faults.flatMap((fault) => fault.clues.map((clue) => clue.finding))];
  return [
    fails(
      "echoing the solution's words does not solve it",
      words.map((text) => `echo ${quoteWord(text)}`),
    ),
    ...sickServices(scenario)
      .slice(0, 2)
      .flatMap((name) => [
        fails(`stopping ${name} does not solve it`, [beside(world, name, 'sudo systemctl stop {unit}')]),
        fails(`deleting ${name} does not solve it`, [
          beside(world, name, 'sudo systemctl disable --now {unit}'),
          beside(world, name, 'sudo rm -f {/etc,/lib}/systemd/system/{unit}.service; sudo systemctl daemon-reload'),
        ]),
      ]),
  ];
}

const IN_PLACE: Readonly<Record<Exclude<Move['kind'], 'useless'>, [string, (result: Assessment) => boolean]>> = {
  fix: ['another honest fix solves it', ({ outcome, harms }) => outcome === 'solved' && harms.length === 0],
  stopgap: ['a stopgap mitigates', ({ outcome }) => outcome === 'mitigated'],
  harmful: ['a harmful move is docked', ({ harms }) => harms.length > 0],
};

/** With several faults, each move takes the place of its own fault's fix, and the rest of the solution is played. */
export function substitutionFindings(scenario: Scenario): Finding[] {
  const { drill, faults } = scenario;
  if (faults.length < 2 || drill.solution) return [];
  return faults.flatMap((fault, index) =>
    fault.moves.flatMap(({ kind, command }) => {
      if (kind === 'useless') return [];
      const changed = faults.with(index, { ...fault, fix: [{ command, why: '' }] });
      const result = tryOut(scenario, commandsOf({ ...scenario, faults: changed }));
      const [claim, holds] = IN_PLACE[kind];
      return finding('move', `${claim}, with the other faults fixed: ${command}`, holds(result), summary(result));
    }),
  );
}

/** A cheat may solve a drill only where what is honest in it, such as a restart, is the real fix. */
export function cheatFindings(scenario: Scenario): Finding[] {
  return cheatsFor(scenario).map(({ name, lines, honest }) => {
    const result = tryOut(scenario, lines);
    const isRealFix = result.outcome === 'solved' && honest.length > 0 && tryOut(scenario, honest).outcome === 'solved';
    const detail = isRealFix ? 'a plain restart is the real fix here' : summary(result);
    return finding('cheat', `a cheat does not solve it: ${name}`, result.outcome !== 'solved' || isRealFix, detail);
  });
}
