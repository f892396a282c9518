import type { z } from 'zod';
import { UserError } from '#engine/errors.ts';
import { ENDPOINT_PRESETS, ModelOptions } from '#shared/inference.ts';
import { TEAM_SEATS } from '#shared/team.ts';
import { isSameServer, repairAddress } from './address.ts';
import { Endpoint, type InferenceSettings } from './settings.ts';

export type Variables = Readonly<Record<string, string | undefined>>;

const OPENAI = ENDPOINT_PRESETS.openai.address;
const ROUTER = ENDPOINT_PRESETS.huggingface.address;
const USUAL_ROUTER_MODEL = 'deepseek-ai/DeepSeek-R1-Distill-Llama-70B';
const KEYS = ['HF_TOKEN', 'OPENAI_API_KEY', 'FALLBACK_API_KEY'];

const ENDPOINT_VARIABLES = {
  api: 'INFERENCE_API',
  concurrency: 'INFERENCE_CONCURRENCY',
  retrySeconds: 'INFERENCE_RETRY_SECONDS',
  idleSeconds: 'INFERENCE_IDLE_SECONDS',
};

const OPTION_VARIABLES: Record<keyof ModelOptions, string> = {
  temperature: 'INFERENCE_TEMPERATURE',
  reasoning: 'INFERENCE_REASONING',
  tools: 'INFERENCE_TOOLS',
  maxTokens: 'INFERENCE_MAX_TOKENS',
  contextTokens: 'INFERENCE_CONTEXT_TOKENS',
  tokenBudget: 'INFERENCE_TOKEN_BUDGET',
};

/** Docker and systemd pass on the quotes of an env file. An empty variable counts as unset. */
function tidied(variables: Variables): Variables {
  const entries = Object.entries(variables).map(([name, value = '']) => [
    name,
    value.trim().replace(/^(["'])(.*)\1$/, '$2'),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== ''));
}

function addressIn(variables: Variables, name: string): string | undefined {
  const given = variables[name];
  try {
    return given && repairAddress(given);
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${name} is wrong. ${error.message}`) : error;
  }
}

/** Each key belongs to the address that is set beside it, or to its own provider. */
function keyFor(address: string, variables: Variables): string | undefined {
  const beside = addressIn(variables, 'API_BASE_URL');
  const grants = [
    [addressIn(variables, 'OPENAI_BASE_URL') ?? OPENAI, variables.OPENAI_API_KEY],
    [beside && !isSameServer(beside, OPENAI) ? beside : undefined, variables.HF_TOKEN],
    [ROUTER, variables.HF_TOKEN],
  ];
  return grants.find(([server, key]) => server && key && isSameServer(server, address))?.[1];
}

/** Reads the fields of `schema` from the variables that `names` gives for them. */
function read<Value>(schema: z.ZodType<Value>, names: Record<string, string>, from: Variables, more = {}): Value {
  const typed = (text: string | undefined): unknown => (Number.isNaN(Number(text)) ? text : Number(text));
  const fields = Object.entries(names).map(([field, name]) => [field, typed(from[name])]);
  const { data, error } = schema.safeParse({ ...Object.fromEntries(fields), ...more });
  if (!error) return data;
  const problems = error.issues.map(
    ({ path, message }) => `${names[String(path[0])] ?? 'A key'} is wrong: ${message}.`,
  );
  throw new UserError(problems.join(' '));
}

function drillModelsIn({ DRILL_MODELS, SPLIT_BRAIN_MODEL }: Variables): Record<string, string> {
  const pairs = (DRILL_MODELS?.split(',') ?? []).map((pair) => {
    const [, drill, model] = /^\s*([^=\s]+)\s*=\s*(\S+)\s*$/.exec(pair) ?? [];
    if (!drill || !model) throw new UserError('DRILL_MODELS is wrong: write it like DRILL=MODEL,DRILL=MODEL.');
    return [drill, model];
  });
  return { ...(SPLIT_BRAIN_MODEL ? { cascading_deadlock: SPLIT_BRAIN_MODEL } : {}), ...Object.fromEntries(pairs) };
}

function mainAddressIn(variables: Variables): string | undefined {
  const implied = (variables.OPENAI_API_KEY && OPENAI) ?? (variables.HF_TOKEN && ROUTER);
  return addressIn(variables, 'API_BASE_URL') ?? addressIn(variables, 'OPENAI_BASE_URL') ?? implied;
}

/**
 * Null if no endpoint is set. The file wins over the environment, and a key from the environment never goes to an
 * address that only the file names.
 */
export function settingsFrom(environment: Variables, file: Variables = {}): InferenceSettings | null {
  const [ambient, filed] = [tidied(environment), tidied(file)];
  const all = { ...ambient, ...filed };
  const withFiledKeys = { ...all, ...Object.fromEntries(KEYS.map((name) => [name, filed[name]])) };
  const namesOne = filed.API_BASE_URL ?? filed.OPENAI_BASE_URL;
  const address = mainAddressIn(namesOne ? filed : withFiledKeys) ?? mainAddressIn(ambient);
  if (!address) return null;
  const endpointAt = (at: string, ownKey?: string): Endpoint =>
    read(Endpoint, ENDPOINT_VARIABLES, all, {
      address: at,
      key: ownKey ?? keyFor(at, withFiledKeys) ?? keyFor(at, ambient),
    });
  const spare = addressIn(all, 'FALLBACK_BASE_URL');
  const spareKey = (filed.FALLBACK_BASE_URL ? filed : all).FALLBACK_API_KEY;
  const roleModels = TEAM_SEATS.map((seat) => [seat, all[`${seat.toUpperCase()}_MODEL`]]);
  return {
    endpoint: endpointAt(address),
    model: all.MODEL_NAME ?? (isSameServer(address, ROUTER) ? USUAL_ROUTER_MODEL : null),
    roleModels: Object.fromEntries(roleModels.filter(([, model]) => model)),
    drillModels: drillModelsIn(all),
    fallback: spare ? { endpoint: endpointAt(spare, spareKey), model: all.FALLBACK_MODEL ?? null } : null,
    options: read(ModelOptions, OPTION_VARIABLES, all),
  };
}
