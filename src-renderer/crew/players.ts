import { Bot, type LucideIcon, User } from 'lucide-react';
import type { AgentListing } from '#shared/agents.ts';
import { type Lineup, PERSON, USUAL_TEAM_MATE } from '#shared/team.ts';
import { call } from '../app/api.ts';

export type Team = Exclude<Lineup, { solo: string }>;

/** The name under which the roster lists a team of agents. */
export const TEAM = 'team';
export const AGENT_TEAM: Team = { orchestrator: USUAL_TEAM_MATE, netops: USUAL_TEAM_MATE, dataops: USUAL_TEAM_MATE };

export const loadAgents = (): Promise<AgentListing[]> => call('agents.list', {});

export const playerTitle = (player: string): string => (player === PERSON ? 'You' : player);

export const playerIcon = (isPerson: boolean): LucideIcon => (isPerson ? User : Bot);
