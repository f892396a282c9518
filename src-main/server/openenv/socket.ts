import type { WebSocket } from 'ws';
import { z } from 'zod';
import { Message } from '#shared/protocols/openenv.ts';
import { reported } from '../../api/errors.ts';
import type { OutsideEpisodes } from '../../api/outside/episodes.ts';
import { McpDesk } from '../../api/outside/mcp.ts';
import { OpenEnvDesk } from '../../api/outside/openenv/desk.ts';
import { Refusal } from '../../api/outside/refusal.ts';
import { answerRpc } from '../mcp/rpc.ts';
import { complaintsOf } from '../refusals.ts';
import { onEachMessage, sendJson } from '../sockets.ts';

const Typed = z.object({ type: z.enum(Message.options.map((option) => option.shape.type.value)) });

/** One client with one episode. Each request gets exactly one reply, and nothing else is ever sent. */
export function serveSocket(socket: WebSocket, outside: OutsideEpisodes): void {
  const desk = new OpenEnvDesk(outside, 'one');
  const tools = new McpDesk(outside);
  const reply = (type: string, data: unknown): void => sendJson(socket, { type, data });
  const fail = (code: string, message: string, more = {}): void => reply('error', { message, code, ...more });

  async function carryOut(message: Message): Promise<void> {
    if (message.type === 'reset') reply('observation', desk.reset(message.data ?? {}));
    else if (message.type === 'step') reply('observation', desk.step(message.data.command));
    else if (message.type === 'state') reply('state', desk.state());
    else if (message.type === 'mcp') reply('mcp', await answerRpc(tools, message.data));
    else socket.close();
  }

  onEachMessage(socket, async (given) => {
    if (given === undefined) return fail('INVALID_JSON', 'The frame is not JSON.');
    const { data: message, error } = Message.safeParse(given, { reportInput: true });
    if (!message && !Typed.safeParse(given).success)
      return fail('UNKNOWN_TYPE', `"type" must be one of ${Typed.shape.type.options.join(', ')}.`);
    if (!message) return fail('VALIDATION_ERROR', z.prettifyError(error), { errors: complaintsOf(error) });
    try {
      await carryOut(message);
    } catch (cause) {
      if (!(cause instanceof Refusal && cause.ground === 'full')) return fail('EXECUTION_ERROR', reported(cause));
      fail('CAPACITY_REACHED', cause.message, { active_sessions: outside.size, max_sessions: outside.capacity });
      socket.close();
    }
  });
  socket.on('close', () => {
    desk.closeAll();
    tools.closeAll();
  });
}
