import { parseEnv } from 'node:util';
import { type Call, type EndpointReport, isByPlayer, totalOf, usageOf } from '#shared/inference.ts';
import { ENV_FILE_BYTES } from '#shared/limits.ts';
import { settingsFrom, type Variables } from '../../inference/environment.ts';
import { testEndpoint } from '../../inference/probe.ts';
import type { Ledger } from '../../inference/session.ts';
import { readText } from '../files.ts';
import type { Workspace } from '../workspace.ts';

/** An episode as the history knows it. Agents never see this. */
export interface Entry {
  id: string;
  drill: string;
  /** Its calls so far. Those of its players have drawn on its token budget. */
  earlier?: readonly Pick<Call, 'role' | 'reply'>[];
}

export function ledgerOf({ history }: Workspace, { id, drill, earlier = [] }: Entry): Ledger {
  return {
    episode: id,
    drill,
    spentTokens: totalOf(usageOf(earlier.filter(isByPlayer))),
    record: (call) => history.traces.add(id, call),
  };
}

/** Puts an env file, and then `overrides`, before the environment. */
export function useVariables({ inference }: Workspace, envFile: string | undefined, overrides: Variables = {}): void {
  const filed = envFile === undefined ? {} : parseEnv(readText(envFile, ENV_FILE_BYTES));
  inference.source = () => settingsFrom(process.env, { ...filed, ...overrides });
}

/** Tests the endpoint that is set, and then its fallback if there is one. */
export async function testEndpoints({ inference }: Workspace, named?: string): Promise<EndpointReport[]> {
  const { endpoint, model: usual, fallback } = inference.settings();
  const model = named ?? usual;
  const report = await testEndpoint(endpoint, model, inference);
  return fallback ? [report, await testEndpoint(fallback.endpoint, fallback.model ?? model, inference)] : [report];
}
