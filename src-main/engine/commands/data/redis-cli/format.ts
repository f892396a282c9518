import { quoted } from '../../../services/redis/words.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Reply } from './handlers/request.ts';

export const isArray = (reply: Reply): reply is readonly Reply[] => Array.isArray(reply);

export const errorIn = (reply: Reply): Bytes | undefined =>
  reply !== null && typeof reply === 'object' && 'error' in reply ? reply.error : undefined;

export const textIn = (reply: Reply): Bytes | undefined =>
  reply !== null && typeof reply === 'object' && 'text' in reply ? reply.text : undefined;

/** As for a pipe: values only, one to a line. */
export function raw(reply: Reply): Bytes {
  if (reply === null) return '';
  if (typeof reply !== 'object') return String(reply);
  if (isArray(reply)) return reply.map(raw).join('\n');
  if ('error' in reply) return `${reply.error}\n`;
  return 'status' in reply ? reply.status : reply.text;
}

/** As for a terminal: with types, quotes and numbered items. */
export function formatted(reply: Reply, indent = ''): Bytes {
  if (reply === null) return '(nil)';
  if (typeof reply === 'string') return quoted(reply);
  if (typeof reply !== 'object') return `(integer) ${reply}`;
  if (!isArray(reply)) return 'error' in reply ? `(error) ${reply.error}` : raw(reply);
  if (reply.length === 0) return '(empty array)';
  const width = `${reply.length}) `.length;
  const inner = indent + ' '.repeat(width);
  return reply.map((item, index) => `${index + 1}) `.padStart(width) + formatted(item, inner)).join(`\n${indent}`);
}
