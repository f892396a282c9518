import type { Episode } from '#engine/episode.ts';
import { nearest, UserError } from '#engine/errors.ts';
import { type Lineup, PERSON, playersOf, type Seat, TEAM_SEATS, USUAL_TEAM_MATE } from '#shared/team.ts';
import { AlgorithmName } from '#shared/training.ts';
import type { Session } from '../inference/session.ts';
import { type AgentKind, type Hiring, recital } from './agent.ts';
import type { Player } from './driver.ts';
import { heuristic } from './heuristic/heuristic.ts';
import { llm } from './llm/llm.ts';
import { referenceAgent } from './reference.ts';
import { LEARNERS } from './rl/learners.ts';

const TEAM = 'team';

export class UnknownAgent extends UserError {}

const idle: AgentKind = { name: 'idle', description: 'Does nothing, and resolves at once', hire: () => recital([]) };

/** All but `reference`, which alone is given the episode, and `team`, which is three of these. */
export const AGENT_KINDS: readonly AgentKind[] = [idle, heuristic, ...LEARNERS, llm];

export const AGENT_DESCRIPTIONS: readonly Pick<AgentKind, 'name' | 'description'>[] = [
  { name: 'reference', description: "Plays the drill's own solution, which no other agent may see" },
  ...AGENT_KINDS,
  { name: TEAM, description: `An orchestrator who delegates to netops and dataops, all three ${USUAL_TEAM_MATE}` },
];

export const AGENT_NAMES: readonly string[] = AGENT_DESCRIPTIONS.map(({ name }) => name);

/** `team` is three of the usual agent, and `team:A,B,C` names orchestrator, netops and dataops. */
export function lineupOf(name: string): Lineup {
  if (name.split(':', 1)[0] !== TEAM) return { solo: name };
  const names = name === TEAM ? TEAM_SEATS.map(() => USUAL_TEAM_MATE) : name.slice(TEAM.length + 1).split(',');
  const [orchestrator, netops, dataops, ...more] = names;
  if (orchestrator && netops && dataops && more.length === 0) return { orchestrator, netops, dataops };
  throw new UnknownAgent(`A team is written team:A,B,C, for ${TEAM_SEATS.join(', ')}; not "${name}".`);
}

/** Whether a name that `--agent` takes seats a language model. */
export const usesModel = (name: string): boolean =>
  playersOf(lineupOf(name)).some(([, player]) => player.split(':', 1)[0] === llm.name);

/** What the history calls a lineup. For agents alone, it is what `lineupOf` takes. */
export function nameOf(lineup: Lineup, person: string): string {
  const names = playersOf(lineup).map(([, name]) => name);
  if ('solo' in lineup) return lineup.solo === PERSON ? person : lineup.solo;
  if (names.includes(PERSON)) return `${person} and ${TEAM}`;
  return names.every((name) => name === USUAL_TEAM_MATE) ? TEAM : `${TEAM}:${names.join(',')}`;
}

/** After a colon, these take the name of a policy or a model. */
const WITH_VARIANTS: readonly string[] = [...AlgorithmName.options, llm.name];

function kindOf(name: string): AgentKind {
  const kind = AGENT_KINDS.find((each) => each.name === name.split(':', 1)[0]);
  if (!kind)
    throw new UnknownAgent(`There is no agent "${name}". The nearest are: ${nearest(name, AGENT_NAMES).join(', ')}.`);
  if (name !== kind.name && !WITH_VARIANTS.includes(kind.name))
    throw new UnknownAgent(`There is no agent "${name}". Only ${WITH_VARIANTS.join(', ')} take a name after a colon.`);
  return kind;
}

/**
 * Makes the agents of a lineup, and throws `UserError` if one cannot be had. They are seated in an episode later, so
 * that a bad name leaves nothing in the history.
 */
export function hire(
  lineup: Lineup,
  hiring: Omit<Hiring, 'variant' | 'model'>,
  models?: Session,
): (episode: Episode) => Map<Seat, Player> {
  const hired = playersOf(lineup)
    .filter(([, name]) => name !== PERSON)
    .map(([seat, name]) => {
      if (name === 'reference' && seat === 'solo') return { seat, name, agent: undefined };
      if (name === 'reference')
        throw new UnknownAgent('The reference solution is for one player, not for a seat of a team.');
      const variant = name.includes(':') ? name.slice(name.indexOf(':') + 1) : undefined;
      const model: Hiring['model'] = models && ((named) => models.model(seat, named));
      return { seat, name, agent: kindOf(name).hire({ ...hiring, variant, model }) };
    });
  return (episode) =>
    new Map(hired.map(({ seat, name, agent }) => [seat, { name, agent: agent ?? referenceAgent(episode) }]));
}
