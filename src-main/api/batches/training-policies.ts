import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { playersOf } from '#shared/team.ts';
import { AlgorithmName, PolicyName, type PolicySummary } from '#shared/training.ts';
import { type Policy, policiesIn, policyPath, policyText, readPolicy } from '../../agents/rl/policy.ts';
import { lineupOf } from '../../agents/roster.ts';
import { UsageError, UserError } from '../errors.ts';
import { isFolder, makeFolder, writeWhole } from '../files.ts';
import { RESOURCES } from '../places.ts';
import type { Workspace } from '../workspace.ts';

function summaryOf(folder: string, name: string): PolicySummary {
  const place = { name, path: policyPath(folder, name), isShipped: folder === RESOURCES };
  try {
    const { algorithm, training } = readPolicy(place.path);
    return { ...place, algorithm, agent: name === algorithm ? name : `${algorithm}:${name}`, training };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...place, problem: error.message };
  }
}

/** The shipped policies, and then the user's own. One that cannot be used is listed with the reason. */
export function listPolicies({ dataFolder }: Workspace): PolicySummary[] {
  return [RESOURCES, dataFolder].flatMap((folder) => {
    const files = isFolder(policiesIn(folder)) ? readdirSync(policiesIn(folder)).sort() : [];
    return files.filter((file) => file.endsWith('.json')).map((file) => summaryOf(folder, basename(file, '.json')));
  });
}

const isTaken = ({ dataFolder }: Workspace, name: string): boolean =>
  AlgorithmName.safeParse(name.toLowerCase()).success || existsSync(policyPath(dataFolder, name));

/** Throws `UserError` unless a policy could be saved under this name. Asking first spares minutes of training. */
export function prepareToSave(workspace: Workspace, name?: string): void {
  const [issue] = PolicyName.optional().safeParse(name).error?.issues ?? [];
  if (issue) throw new UsageError(`"${name}" cannot name a policy. ${issue.message}.`);
  if (name !== undefined && isTaken(workspace, name))
    throw new UsageError(`There is already a policy "${name}". Choose another name.`);
  makeFolder(policiesIn(workspace.dataFolder));
}

function freeName(workspace: Workspace, stem: string): string {
  let number = 1;
  while (isTaken(workspace, `${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/** It never replaces another policy, nor inherits the results of one whose file was removed by hand. */
export function savePolicy(
  workspace: Workspace,
  policy: Policy,
  name = freeName(workspace, policy.algorithm),
): PolicySummary {
  prepareToSave(workspace, name);
  writeWhole(policyPath(workspace.dataFolder, name), policyText(policy));
  forgetResults(workspace, name);
  return summaryOf(workspace.dataFolder, name);
}

/** Alone or in a seat of a team, and under any algorithm, since a corrupt file does not tell its own. */
export function playsPolicy(agent: string, name: string): boolean {
  const players = playersOf(lineupOf(agent)).map(([, player]) => player);
  return AlgorithmName.options.some((algorithm) => players.includes(`${algorithm}:${name}`));
}

function forgetResults({ history }: Workspace, name: string): void {
  history.evaluations.forget((agent) => playsPolicy(agent, name));
}

/** Its results go with it, or the next policy of that name would be ranked on them. */
export function deletePolicy(workspace: Workspace, name: string): void {
  const policy = listPolicies(workspace).find((each) => each.name === name && !each.isShipped);
  if (!policy) throw new UsageError(`You have no policy "${name}". Those that come with Brownout cannot be deleted.`);
  try {
    rmSync(policy.path);
  } catch (error) {
    throw new UserError(`Cannot delete the policy (${(error as Error).message}).`, { cause: error });
  }
  forgetResults(workspace, name);
}
