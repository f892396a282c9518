import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '#engine/errors.ts';
import { POLICY_FILE_BYTES } from '#shared/limits.ts';
import { AlgorithmName, PolicyName, TrainingRecord } from '#shared/training.ts';
import { CATALOGUE } from './catalogue.ts';
import { FEATURE_NAMES } from './features.ts';
import { Network, type Shape, weightCount } from './learning/network.ts';

/** Raise it when a feature or a blank keeps its name but changes its meaning. */
const REVISION = 1;
const BYTES_PER_WEIGHT = 4;

export const SHAPE: Shape = { features: FEATURE_NAMES.length, hidden: 64, actions: CATALOGUE.length };

/** Weights mean something only with the features and the catalogue that they were trained on. */
const POLICY_VERSION = createHash('sha256')
  .update(
    JSON.stringify([
      REVISION,
      SHAPE,
      FEATURE_NAMES,
      CATALOGUE.map(({ kind, command, needs }) => [kind, command, needs]),
    ]),
  )
  .digest('hex')
  .slice(0, 12);

const PolicyFile = z.object({
  algorithm: AlgorithmName,
  version: z.string(),
  training: TrainingRecord,
  /** Little-endian 32-bit floats. */
  weights: z.base64(),
});

export interface Policy {
  algorithm: AlgorithmName;
  training: TrainingRecord;
  network: Network;
}

export const policiesIn = (folder: string): string => join(folder, 'policies');

export const policyPath = (folder: string, name: string): string => join(policiesIn(folder), `${name}.json`);

export function policyText({ algorithm, training, network }: Policy): string {
  const bytes = Buffer.alloc(network.weights.length * BYTES_PER_WEIGHT);
  for (const [index, weight] of network.weights.entries()) bytes.writeFloatLE(weight, index * BYTES_PER_WEIGHT);
  return `${JSON.stringify({ algorithm, version: POLICY_VERSION, training, weights: bytes.toString('base64') }, null, 2)}\n`;
}

function parseFile(path: string): z.infer<typeof PolicyFile> {
  try {
    if (statSync(path).size > POLICY_FILE_BYTES) throw new Error(`it is over ${POLICY_FILE_BYTES / 1024} KiB`);
    return PolicyFile.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const reason = issue ? [...issue.path, issue.message].join(': ') : (error as Error).message;
    throw new UserError(`The policy ${path} is corrupt (${reason}).`, { cause: error });
  }
}

/** Throws `UserError` if the file is corrupt or outdated. */
export function readPolicy(path: string): Policy {
  const { algorithm, version, training, weights: encoded } = parseFile(path);
  if (version !== POLICY_VERSION)
    throw new UserError(
      `The policy ${path} is outdated: it was trained with other features or actions. Train it again: ${training.command}`,
    );
  const bytes = Buffer.from(encoded, 'base64');
  const length = Math.floor(bytes.length / BYTES_PER_WEIGHT);
  const weights = Float64Array.from({ length }, (_, index) => bytes.readFloatLE(index * BYTES_PER_WEIGHT));
  if (length !== weightCount(SHAPE) || !weights.every(Number.isFinite))
    throw new UserError(`The policy ${path} is corrupt (its weights are not ${weightCount(SHAPE)} numbers).`);
  return { algorithm, training, network: new Network(SHAPE, weights) };
}

/** Looks in each folder in turn. It never gives another policy than the one that was asked for. */
export function findPolicy(algorithm: AlgorithmName, name: string, folders: readonly string[]): Policy {
  const paths = PolicyName.safeParse(name).success ? folders.map((folder) => policyPath(folder, name)) : [];
  const path = paths.find((each) => existsSync(each));
  if (!path) throw new UserError(`There is no policy "${name}" in ${folders.map(policiesIn).join(' or ')}.`);
  const policy = readPolicy(path);
  if (policy.algorithm !== algorithm)
    throw new UserError(
      `The policy "${name}" was trained by ${policy.algorithm}; call it ${policy.algorithm}:${name}.`,
    );
  return policy;
}
