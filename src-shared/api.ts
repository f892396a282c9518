import { z } from 'zod';
import { Judge, type Judgement } from './advice.ts';
import type { AgentListing } from './agents.ts';
import { Annotations } from './annotations.ts';
import { ASSIGNMENT_REQUESTS, type AssignmentResponses } from './assignments.ts';
import { CLASS_REQUESTS, type ClassResponses } from './class.ts';
import { type CrewState, Direction } from './crew.ts';
import { type Briefing, type DrillSummary, Mode, Seed } from './drill.ts';
import { EndpointsDraft, type EndpointsView, EndpointTrial } from './endpoints.ts';
import { type EvaluationJob, EvaluationOrder, type Standing } from './evaluation.ts';
import type { EpisodeEvent, LiveEvent } from './events.ts';
import { EXPORT_REQUESTS, type ExportResponses } from './exports.ts';
import { FORK_REQUESTS, type ForkResponses } from './forks.ts';
import { HistoryFilter } from './history-filter.ts';
import type { Activity, Call, EndpointReport, ListedCall, ListedModel } from './inference.ts';
import type { Learning, Suggestion } from './learning.ts';
import { COACH_QUESTION_CHARS, COMMAND_LINE_BYTES, POSTMORTEM_FIELD_CHARS } from './limits.ts';
import { type LoadJob, LoadPlan } from './loadtest.ts';
import { SERVER_REQUESTS, type ServerResponses } from './local-server.ts';
import { Contestant, type MatchRecord, type MatchSummary } from './match.ts';
import type { Origin } from './origin.ts';
import { ROOM_REQUESTS, type RoomResponses } from './room.ts';
import type { Outcome } from './scorecard.ts';
import { Lineup } from './team.ts';
import { type Completion, Input, isForCoach, isFromGameMaster, TerminalId } from './terminal.ts';
import { type PolicySummary, type TrainingJob, TrainingOrder } from './training.ts';
import type { WhatIf } from './what-if.ts';

export interface DrillListing extends DrillSummary {
  attempts: number;
  bestScore: number | null;
  solved: boolean;
}

/** What simulating an episode again showed. `unchecked` is one from an engine version that this one cannot repeat. */
export type Verification = 'genuine' | 'altered' | 'unchecked';

export interface EpisodeSummary extends Origin {
  id: string;
  /** Null, like the real title, while a surprise drill is unfinished. */
  drill: string | null;
  title: string;
  seed: number;
  mode: Mode;
  player: string;
  /** False if it is played with nobody at a window or a terminal, as in an evaluation. */
  attended: boolean;
  /** Real time, as an ISO 8601 date. */
  startedAt: string;
  /** `interrupted` can be resumed; `replay-only` was interrupted and no longer simulates the same. */
  state: 'live' | 'interrupted' | 'replay-only' | 'ended';
  outcome: Outcome | null;
  solved: boolean;
  score: number | null;
  steps: number;
  /** The steps that a person typed in an episode that bears an agent's name. */
  helpedSteps: number;
  simulatedMs: number;
  /** The instructor's. */
  mark: number | null;
  /** Names the data folder in which it was played, and so tells two trainees of one name apart. */
  profile: string;
  imported: boolean;
  /** Null until it has been verified here. */
  verification: Verification | null;
}

const prose = z.string().max(POSTMORTEM_FIELD_CHARS);
export const Postmortem = z.object({ impact: prose, factors: prose, actions: prose });
export type Postmortem = z.infer<typeof Postmortem>;

export interface EpisodeRecord {
  summary: EpisodeSummary;
  briefing: Briefing;
  lineup: Lineup;
  events: EpisodeEvent[];
  postmortem: Postmortem | null;
  annotations: Annotations;
}

export interface LiveRecord extends EpisodeRecord {
  /** Null where no agent has a seat. */
  crew: CrewState | null;
}

export const Settings = z.object({
  playerName: z.string().trim().min(1).max(80),
  theme: z.enum(['system', 'dark', 'light']),
  fontSize: z.int().min(10).max(28),
  screenReader: z.boolean(),
});
export type Settings = z.infer<typeof Settings>;

const id = z.string().min(1).max(64);
const PersonInput = Input.refine((input) => !('reasoning' in input), 'Only an agent gives its reasoning.')
  .refine((input): boolean => !isForCoach(input), 'The coach is asked with coach.ask.')
  .refine((input): boolean => !isFromGameMaster(input), 'Only the game master can do that.');
const nothing = z.object({});

/** Every call that the interface can make. The main process parses each request with its schema. */
export const REQUESTS = {
  ...FORK_REQUESTS,
  ...ROOM_REQUESTS,
  ...ASSIGNMENT_REQUESTS,
  ...CLASS_REQUESTS,
  ...SERVER_REQUESTS,
  'drills.list': nothing,
  'drills.learning': nothing,
  /** With no drill, one is picked and its title is hidden. With no seed, a new one is drawn. With no lineup, the person plays alone. */
  'episode.start': z.object({
    drill: z.string().max(200).optional(),
    mode: Mode,
    seed: Seed.optional(),
    lineup: Lineup.optional(),
  }),
  /** Also attaches to an episode that this process is already running, as after a reload. */
  'episode.resume': z.object({ id }),
  'episode.input': z.object({ id, input: PersonInput }),
  'episode.direct': Direction.extend({ id }),
  /** Stops simulated time. Any input but a resize starts it again. */
  'episode.pause': z.object({ id, paused: z.boolean() }),
  'episode.complete': z.object({ id, terminal: TerminalId, beforeCursor: z.string().max(COMMAND_LINE_BYTES) }),
  /** Puts the episode aside, to be resumed later. */
  'episode.leave': z.object({ id }),
  /** With no seed, it is that of a stored contestant, or else a new one. Each side that is not stored is then a live episode. */
  'match.start': z.object({
    drill: z.string().max(200),
    seed: Seed.optional(),
    contestants: z.tuple([Contestant, Contestant]),
  }),
  'match.get': z.object({ id }),
  'match.list': z.object({ limit: z.int().min(1).max(1000) }),
  /** Its episodes stay in the history. */
  'match.delete': z.object({ id }),
  /** The latest episodes that could be a contestant on this drill. */
  'match.rivals': z.object({ drill: z.string().max(200) }),
  'history.list': HistoryFilter.extend({
    /** Forks come under their parent, oldest first. */
    byFamily: z.boolean().optional(),
    offset: z.int().min(0).optional(),
    limit: z.int().min(1).max(1000),
  }),
  /** Simulates it first, if it is not stored yet. */
  'history.whatIf': z.object({ id }),
  'history.get': z.object({ id }),
  /** What has been recorded after the first `known` events, by whichever process. */
  'history.tail': z.object({ id, known: z.int().min(0) }),
  'history.delete': z.object({ ids: z.array(id).max(1000) }),
  'history.postmortem': z.object({ id, postmortem: Postmortem }),
  'history.annotate': z.object({ id, annotations: Annotations }),
  ...EXPORT_REQUESTS,
  /** The calls that were made to models for an episode. */
  'calls.list': z.object({ id }),
  'calls.get': z.object({ id, index: z.int().min(0) }),
  /** Answers once the coach has, or was stopped. Both turns come as `chat` events. */
  'coach.ask': z.object({ id, question: z.string().trim().min(1).max(COACH_QUESTION_CHARS) }),
  'coach.stop': z.object({ id }),
  /** Answers once the judge has, or was stopped. */
  'judge.ask': z.object({ id, judge: Judge }),
  'judge.stop': z.object({ id, judge: Judge }),
  /** The latest review of each judge. */
  'judge.list': z.object({ id }),
  'agents.list': nothing,
  'agents.leaderboard': z.object({ fleet: z.string().max(200).optional(), level: z.int().optional() }),
  /** Answers at once. How it goes is pushed. */
  'evaluation.start': EvaluationOrder,
  'evaluation.get': nothing,
  /** Answers when its threads are gone. */
  'evaluation.cancel': nothing,
  /** These three work like those of an evaluation. */
  'training.start': TrainingOrder,
  'training.get': nothing,
  'training.cancel': nothing,
  'policies.list': nothing,
  /** Only one's own. Its results leave the leaderboard. */
  'policies.delete': z.object({ name: z.string().max(255) }),
  'endpoints.get': nothing,
  'endpoints.save': EndpointsDraft,
  /** With their keys. The environment then applies again. */
  'endpoints.remove': nothing,
  'endpoints.models': EndpointTrial,
  'endpoints.test': EndpointTrial,
  /** Ends the calls of the two above that are under way. */
  'endpoints.cancel': EndpointTrial.pick({ place: true }),
  /** These three work like those of an evaluation. */
  'loadtest.start': LoadPlan,
  'loadtest.get': nothing,
  'loadtest.cancel': nothing,
  'settings.get': nothing,
  'settings.set': Settings.partial(),
} as const;

export interface Responses
  extends RoomResponses,
    ServerResponses,
    AssignmentResponses,
    ClassResponses,
    ForkResponses,
    ExportResponses {
  /** `broken` says what is wrong with each of the user's files that is not listed. */
  'drills.list': { drills: DrillListing[]; broken: string[]; next: Suggestion | null };
  'drills.learning': Learning;
  'episode.start': LiveRecord;
  'episode.resume': LiveRecord;
  'episode.direct': null;
  'episode.input': null;
  'episode.pause': null;
  'episode.complete': Completion;
  'episode.leave': null;
  'match.start': MatchSummary;
  'match.get': MatchRecord;
  'match.list': MatchSummary[];
  'match.delete': null;
  'match.rivals': EpisodeSummary[];
  'history.list': { episodes: EpisodeSummary[]; total: number };
  'history.get': EpisodeRecord;
  'history.whatIf': WhatIf;
  'history.tail': Pick<EpisodeRecord, 'summary' | 'events'>;
  'history.delete': null;
  'history.postmortem': null;
  'history.annotate': null;
  'calls.list': ListedCall[];
  'calls.get': Call;
  'coach.ask': null;
  'coach.stop': null;
  'judge.ask': null;
  'judge.stop': null;
  'judge.list': Judgement[];
  'agents.list': AgentListing[];
  'agents.leaderboard': Standing[];
  'evaluation.start': null;
  'evaluation.get': EvaluationJob | null;
  'evaluation.cancel': null;
  'training.start': null;
  'training.get': TrainingJob | null;
  'training.cancel': null;
  'policies.list': PolicySummary[];
  'policies.delete': null;
  'endpoints.get': EndpointsView;
  'endpoints.save': EndpointsView;
  'endpoints.remove': EndpointsView;
  'endpoints.models': ListedModel[];
  'endpoints.test': EndpointReport;
  'endpoints.cancel': null;
  'loadtest.start': null;
  'loadtest.get': LoadJob | null;
  'loadtest.cancel': null;
  'settings.get': Settings & { dataFolder: string };
  'settings.set': Settings & { dataFolder: string };
}

export type Method = keyof typeof REQUESTS;
export type Request<M extends Method> = z.infer<(typeof REQUESTS)[M]>;

/** An error crosses the process boundary as its message, which is written for the user. */
export type Result<M extends Method> = { value: Responses[M] } | { error: string };

/** What happens in a live episode after the record that `episode.start` or `episode.resume` returned, or to a job. */
export type Push =
  | { kind: 'evaluation'; job: EvaluationJob }
  | { kind: 'training'; job: TrainingJob }
  | { kind: 'loadtest'; job: LoadJob }
  /** What is known of the class's episodes has changed. */
  | { kind: 'verified' }
  | { kind: 'events'; id: string; events: LiveEvent[] }
  | { kind: 'paused'; id: string; paused: boolean }
  | { kind: 'crew'; id: string; crew: CrewState }
  | ({ kind: 'activity' } & Activity)
  /** A call to a model is over. */
  | ({ kind: 'called' } & Pick<Activity, 'episode' | 'role'>)
  /** The episode could not be recorded and has stopped. */
  | { kind: 'failed'; id: string; error: string };

/** The renderer's one door to the main process: `window.brownout`. */
export interface Bridge {
  call<M extends Method>(method: M, request: Request<M>): Promise<Result<M>>;
  subscribe(listener: (push: Push) => void): () => void;
}
