import { z } from 'zod';
import { plainText } from '#shared/escapes.ts';
import type { Reply } from '#shared/inference.ts';
import { parsedJson } from '#shared/json.ts';
import { COMMAND_LINE_BYTES } from '#shared/limits.ts';
import { preview } from '../../inference/failures.ts';
import type { Action } from '../agent.ts';
import { RUN_TOOL } from './prompt.ts';

/** An action, with what to tell the model along with its result; or why there is none. */
export type Reading = { action: Action; remark: string } | { problem: string };

const Arguments = z.object({ command: z.string(), reason: z.string().catch('') });
/** A call that the server's parser missed, and so left in the text. */
const WrittenCall = z.union([Arguments, z.object({ arguments: Arguments }).transform((call) => call.arguments)]);

const CODE_BLOCK = /^[ \t]*(`{3,})(?:sh|bash|shell|console|sql|text)?[ \t]*\n(.*?)\n?[ \t]*\1[ \t]*$/gims;
const ONLY_THE_FIRST = 'Only the first of your commands was run. Give one at a time.';

/** The object that a reply holds, whatever prose or fences are round it. */
export const embeddedJson = (text: string): unknown =>
  parsedJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));

function checked(given: string, reason: string, count: number): Reading {
  const command = given.replaceAll('\r\n', '\n').trim().toWellFormed();
  if (command === '') return { problem: 'The command is empty.' };
  if (plainText(command) !== command) return { problem: 'The command holds control characters.' };
  if (Buffer.byteLength(command) > COMMAND_LINE_BYTES)
    return { problem: `The command is longer than ${COMMAND_LINE_BYTES / 1024} KiB.` };
  return { action: { command, reasoning: preview(reason) }, remark: count > 1 ? ONLY_THE_FIRST : '' };
}

function fromText({ text }: Reply): Reading | undefined {
  const lines = text.replaceAll('\r\n', '\n');
  const written = WrittenCall.safeParse(embeddedJson(lines));
  const blocks = [...lines.matchAll(CODE_BLOCK)];
  const [first] = blocks;
  const code = first?.[2] ?? '';
  if (first && !(written.success && code.trimStart().startsWith('{')))
    return checked(code.replace(/^\s*\$ /, ''), lines.slice(0, first.index), blocks.length);
  return written.success ? checked(written.data.command, written.data.reason, 1) : undefined;
}

function fromToolCall({ toolCalls, text }: Reply): Reading | undefined {
  const call = toolCalls[0]?.function;
  if (!call) return undefined;
  if (call.name !== RUN_TOOL.function.name) return { problem: `There is no tool "${preview(call.name, 40)}".` };
  const given = Arguments.safeParse(parsedJson(call.arguments));
  if (!given.success) return { problem: 'The arguments are not a JSON object with a string "command".' };
  return checked(given.data.command, given.data.reason || text, toolCalls.length);
}

/** Takes a tool call or a code block, whichever was asked for. Prose is never run, nor is anything in the reasoning. */
export function readReply(reply: Reply): Reading {
  const reading = fromToolCall(reply) ?? fromText(reply);
  if (reading && 'action' in reading) return reading;
  if (reply.finishReason === 'length') return { problem: 'The reply reached the token limit first. Be brief.' };
  if (reading) return reading;
  if (reply.text) return { problem: 'The reply holds no command.' };
  return { problem: reply.reasoning ? 'The reply holds reasoning, but no answer.' : 'The reply is empty.' };
}

/** The start of what a model said, for itself and for the scorecard. */
export function previewOf({ text, toolCalls, reasoning }: Reply): string {
  const calls = toolCalls.map((call) => `${call.function.name}(${call.function.arguments})`);
  return preview([text, ...calls].join(' ').trim() || reasoning) || '(nothing)';
}
