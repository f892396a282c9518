import { type Call, type ListedCall, promptOf } from '#shared/inference.ts';
import { UserError } from '../errors.ts';
import type { Handlers, MethodsOf } from '../handlers.ts';
import type { Workspace } from '../workspace.ts';

function listCalls({ history }: Workspace, id: string): ListedCall[] {
  return history.traces
    .calls(id)
    .map(({ role, step, reply }, index) => ({ index, role, step, usage: reply?.usage ?? null }));
}

function callAt({ history }: Workspace, id: string, index: number): Call {
  const trace = history.traces.get(id);
  const call = trace.calls[index];
  if (!call) throw new UserError(`Episode ${id} has no call ${index + 1}.`);
  return { ...call, ...promptOf(trace, call) };
}

export function callHandlers(workspace: Workspace): Handlers<MethodsOf<'calls'>> {
  return {
    'calls.list': ({ id }) => listCalls(workspace, id),
    'calls.get': ({ id, index }) => callAt(workspace, id, index),
  };
}
