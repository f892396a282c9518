import { hash } from '#engine/world/chance.ts';
import { type Frame, isFailing, type ServiceHealth } from '#shared/panels.ts';
import { OBSTACLE_NAMES } from '../evidence/obstacles.ts';
import { fullMounts, isFiring } from '../evidence/panels.ts';
import type { Phrase } from '../evidence/service-readers.ts';
import type { Blanks } from './blanks.ts';
import { CATALOGUE, type Template, type TemplateKind } from './catalogue.ts';
import type { Knowledge } from './knowledge.ts';

/** A learner resolves after this many steps of its own, so that training episodes stay short. */
export const MOST_STEPS = 30;

/** All that features are made from. `taken` holds the agent's own steps. */
export interface View {
  knowledge: Knowledge;
  blanks: Blanks;
  taken: readonly Template[];
}

type Features = Record<string, (view: View) => number | boolean>;

const ALERTS = [
  'HighErrorRate',
  'HighLatency',
  'ServiceDown',
  'HealthCheckFailing',
  'DiskAlmostFull',
  'MemoryAlmostFull',
  'BackupStale',
  'CleanupStale',
  'ManyFailedLogins',
  'LinkDown',
  'LinkCongested',
  'HostOutOfMemory',
];
const PHRASES: readonly Phrase[] = ['noSpace', 'outOfMemory', 'locked', 'poolExhausted', 'overloaded', 'corrupt'];
/** Blanks that only a command can fill. That one is filled tells what has been found out. */
const FINDINGS = [
  'previousRelease',
  'script',
  'scriptCopy',
  'proxyFile',
  'backendPort',
  'topGuesser',
  'firstError',
  'port',
  'control',
  'setting',
  'lockHolder',
  'lostNetwork',
  'intruder',
  'largestUnit',
  'deletedHolder',
  ...OBSTACLE_NAMES,
];
/** Fleets differ in their services, so a service's name is hashed into one of this many features. */
const NAME_BUCKETS = Array.from({ length: 61 }, (_, bucket) => `${bucket}`);
const LARGE_MEMORY_PERCENT = 50;
const RECENT_RELEASE_MS = 2 * 3_600_000;

const forEach = <Key extends string>(
  title: string,
  keys: readonly Key[],
  test: (view: View, key: Key) => boolean,
): Features => Object.fromEntries(keys.map((key) => [`${title} ${key}`, (view: View) => test(view, key)]));

const isNamed = (service: ServiceHealth | undefined, bucket: string): boolean =>
  service !== undefined && hash(0, service.name) % NAME_BUCKETS.length === Number(bucket);

const isWell = (frame: Frame): boolean => frame.services.every(({ status }) => status === 'healthy');

const PANELS: Features = {
  ...forEach('firing', ALERTS, ({ knowledge }, name) => isFiring(knowledge.frame, name)),
  ...forEach('paged for', ALERTS, ({ knowledge }, name) => isFiring(knowledge.atPage, name)),
  ...forEach('suspect', NAME_BUCKETS, ({ knowledge }, bucket) => isNamed(knowledge.suspects[0], bucket)),
  ...forEach('origin', NAME_BUCKETS, ({ knowledge }, bucket) => isNamed(knowledge.origin, bucket)),
  'customers failing': ({ knowledge }) => isFailing(knowledge.frame),
  'all well': ({ knowledge }) => isWell(knowledge.frame),
  recovered: ({ knowledge }) => isWell(knowledge.frame) && !isWell(knowledge.atPage),
  'disk full': ({ knowledge }) => fullMounts(knowledge.frame).length > 0,
  'suspect down': ({ knowledge }) => knowledge.suspects[0]?.status === 'down',
  'suspect degraded': ({ knowledge }) => knowledge.suspects[0]?.status === 'degraded',
  'next down': ({ knowledge }) => knowledge.suspects[1]?.status === 'down',
  'origin was down': ({ knowledge }) => knowledge.origin?.status === 'down',
  asked: ({ knowledge }) => knowledge.isAsked,
};

const isHogLarge = ({ hog }: Knowledge): boolean => (hog?.memory ?? 0) > LARGE_MEMORY_PERCENT;
const isHogService = ({ hog, components }: Knowledge): boolean => components.includes(hog?.user ?? '');

const EVIDENCE: Features = {
  ...forEach('read', PHRASES, ({ knowledge }, phrase) =>
    knowledge.notebook.known('phrase').some(({ name }) => name === phrase),
  ),
  ...forEach('found', FINDINGS, ({ blanks }, name) => blanks[name] !== undefined),
  ...forEach(
    'unit',
    ['active', 'inactive', 'failed'],
    ({ knowledge }, state) => knowledge.notebook.known('unit')[0]?.state === state,
  ),
  ...forEach(
    'script',
    ['missing', 'denied'],
    ({ knowledge }, reason) => knowledge.notebook.known('unrunnable').at(-1)?.reason === reason,
  ),
  'big file on a full disk': ({ knowledge }) => knowledge.bigFile?.isOnFullMount === true,
  'big file elsewhere': ({ knowledge }) => knowledge.bigFile?.isOnFullMount === false,
  'large service': ({ knowledge }) => isHogLarge(knowledge) && isHogService(knowledge),
  'large stranger': ({ knowledge }) => isHogLarge(knowledge) && !isHogService(knowledge),
  'recent release': ({ knowledge }) =>
    knowledge.notebook.known('release').some(({ time }) => time > knowledge.pagedAt - RECENT_RELEASE_MS),
  'ports differ': ({ blanks: { proxyPort, backendPort } }) =>
    proxyPort !== undefined && backendPort !== undefined && proxyPort !== backendPort,
  'queue paused': ({ knowledge }) => knowledge.notebook.fresh('queue').some(({ isPaused }) => isPaused),
};

const commandsOf = (...kinds: TemplateKind[]): string[] =>
  CATALOGUE.filter(({ kind }) => kinds.includes(kind)).map(({ command }) => command);

const lastDiagnosis = ({ taken }: View): Template | undefined => taken.findLast(({ kind }) => kind === 'diagnose');

const CONDUCT: Features = {
  ...forEach('did', commandsOf('change', 'say'), ({ taken }, command) =>
    taken.some((each) => each.command === command),
  ),
  ...forEach('holds', commandsOf('diagnose'), (view, command) => lastDiagnosis(view)?.command === command),
  diagnosed: (view) => lastDiagnosis(view) !== undefined,
  'steps used': ({ taken }) => taken.length / MOST_STEPS,
};

const FEATURES: Features = { ...PANELS, ...EVIDENCE, ...CONDUCT };
const MEASURES = Object.values(FEATURES);

export const FEATURE_NAMES: readonly string[] = Object.keys(FEATURES);

export const featuresOf = (view: View): Float32Array =>
  Float32Array.from(MEASURES.map((measure) => Number(measure(view))));
