import { z } from 'zod';

export const TEAM_SEATS = ['orchestrator', 'netops', 'dataops'] as const;

/** Whose terminal it is. An episode has either the one `solo` seat or the three of a team. */
export const Seat = z.enum(['solo', ...TEAM_SEATS]);
export type Seat = z.infer<typeof Seat>;

export const seatsOf = (team: boolean): readonly Seat[] => (team ? TEAM_SEATS : ['solo']);

/** Each seat starts with one terminal, numbered in the order of the seats. */
export const firstTerminalOf = (seat: Seat): number => (seat === 'solo' ? 1 : TEAM_SEATS.indexOf(seat) + 1);

/** In a lineup, this stands for the person at the keyboard. Anything else is an agent's name. */
export const PERSON = 'person';

/** Stands for a script, whose text is in the log and nowhere else. */
export const SCRIPT = 'script';

/** Fills every seat of a team that nobody chose a player for. */
export const USUAL_TEAM_MATE = 'heuristic';

const player = z.string().min(1).max(200);

/** Who sits where. */
export const Lineup = z.union([
  z.strictObject({ solo: player }),
  z.strictObject({ orchestrator: player, netops: player, dataops: player }),
]);
export type Lineup = z.infer<typeof Lineup>;

export const isTeam = (lineup: Lineup): boolean => !('solo' in lineup);

export const playersOf = (lineup: Lineup): [Seat, string][] => Object.entries(lineup) as [Seat, string][];

export const ALONE: Lineup = { solo: PERSON };

export const isAlone = (lineup: Lineup): boolean => 'solo' in lineup && lineup.solo === PERSON;

export const seatsOfPerson = (lineup: Lineup): Seat[] =>
  playersOf(lineup).flatMap(([seat, name]) => (name === PERSON ? [seat] : []));

export const isAllAgents = (lineup: Lineup): boolean =>
  playersOf(lineup).every(([, name]) => name !== PERSON && name !== SCRIPT);
