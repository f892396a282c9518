import type { WebSocket } from 'ws';
import { z } from 'zod';
import { reported } from '../../api/errors.ts';
import type { ChaosLabDesk } from '../../api/outside/chaoslab/desk.ts';
import type { Environment, Watcher } from '../../api/outside/chaoslab/environment.ts';
import { onEachMessage, sendJson } from '../sockets.ts';

const NO_SUCH_ENVIRONMENT = 4004;
const SHOWN_ACTION_CHARS = 200;

const Message = z.object({ action: z.string().catch(''), command: z.string().catch('') });

/** The environment outlives the socket, since HTTP reaches it too. */
export function serveSocket(socket: WebSocket, desk: ChaosLabDesk, id: string): void {
  const send = (message: object): void => sendJson(socket, message);
  const fail = (message: string): void => send({ type: 'error', message });
  const watcher: Watcher = { send, close: () => socket.close(NO_SUCH_ENVIRONMENT, 'Environment not found') };

  function carryOut(environment: Environment, { action, command }: z.infer<typeof Message>): void {
    if (action === 'reset') send({ type: 'reset', ...environment.reset() });
    else if (action === 'state') send({ type: 'state', data: environment.run.state });
    else if (action !== 'step') fail(`Unknown action: ${action.slice(0, SHOWN_ACTION_CHARS)}`);
    else if (command === '') fail("Missing 'command'");
    else environment.stepInPublic(command);
  }

  try {
    const { watchers } = desk.get(id);
    watchers.add(watcher);
    socket.on('close', () => watchers.delete(watcher));
  } catch {
    watcher.close();
    return;
  }
  onEachMessage(socket, (given) => {
    const message = Message.safeParse(given).data;
    if (!message) return fail('Invalid JSON');
    try {
      // Asked for each time, so that it does not count as idle.
      carryOut(desk.get(id), message);
    } catch (error) {
      fail(reported(error));
    }
  });
}
