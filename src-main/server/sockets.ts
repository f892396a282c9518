import type { WebSocket } from 'ws';
import { parsedJson } from '#shared/json.ts';
import { UNREAD_SOCKET_BYTES } from '#shared/limits.ts';

/** Drops a client that does not read, before its replies fill the memory. */
export function sendJson(socket: WebSocket, message: unknown, mostUnread: number = UNREAD_SOCKET_BYTES): void {
  if (socket.bufferedAmount > mostUnread) socket.terminate();
  else socket.send(JSON.stringify(message));
}

/** Hands over each frame, parsed, once the one before it has been answered. Other clients get a turn in between. */
export function onEachMessage(socket: WebSocket, answer: (message: unknown) => void | Promise<void>): void {
  let turn: Promise<void> = Promise.resolve();
  socket.on('message', (frame) => {
    turn = turn
      .then(() => (socket.readyState === socket.OPEN ? answer(parsedJson(frame.toString())) : undefined))
      .catch((error: unknown) => {
        console.error(error);
        socket.close(1011);
      });
  });
}
