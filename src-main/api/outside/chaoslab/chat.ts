import { COACH, passagesOf } from '#shared/advice.ts';
import { plainText } from '#shared/escapes.ts';
import { PERSON } from '#shared/team.ts';
import { coachMessages } from '../../../agents/advisers/coach.ts';
import { consult } from '../../../agents/advisers/consult.ts';
import { Session } from '../../../inference/session.ts';
import { ledgerOf } from '../../models/inference.ts';
import type { Workspace } from '../../workspace.ts';
import type { OutsideEpisode } from '../episode.ts';

export interface ChatReply {
  response: string;
  suggested_command: string | null;
  reasoning: string;
}

/** The coach answers. It sees what the client has seen and no more, and its call goes into the episode's trace. */
export async function chat(
  workspace: Workspace,
  { id, terms }: OutsideEpisode,
  query: string,
  signal: AbortSignal,
): Promise<ChatReply> {
  const model = new Session(workspace.inference).open(ledgerOf(workspace, { id, drill: terms.drill.id })).model(COACH);
  // The coach reads a person's terminal, and here the client stands in that place.
  const record = { ...workspace.history.get(id).record, lineup: { solo: PERSON } };
  const question = plainText(query).toWellFormed();
  const response = await consult(model, (room) => coachMessages(record, question, room), signal);
  const suggestion = passagesOf({ from: 'model', text: response }).find((passage) => 'command' in passage);
  return { response, suggested_command: suggestion?.command ?? null, reasoning: 'LLM Assistant' };
}
