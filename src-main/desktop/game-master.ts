import { type BrowserWindow, type IpcMainInvokeEvent, ipcMain } from 'electron';
import type { Api } from '../api/api.ts';
import { ROOM_SEND_CHANNEL, ROOM_VIEW_CHANNEL } from './channels.ts';
import { isFrom } from './ipc.ts';
import { bringToFront, openWindow } from './window.ts';

const SHAPE = { width: 900, height: 760, minWidth: 560, minHeight: 480 };

/** Opens the game master's window when a room asks for it, and answers that window alone. */
export function connectGameMaster(api: Api, players: BrowserWindow): void {
  const { gameMaster } = api;
  let window: BrowserWindow | null = null;

  function answer(channel: string, respond: (request: unknown) => unknown): void {
    ipcMain.handle(channel, (event: IpcMainInvokeEvent, request: unknown) => {
      if (!window || !isFrom(event, window.webContents)) throw new Error("Only the game master's window may call it.");
      return respond(request);
    });
  }

  answer(ROOM_VIEW_CHANNEL, () => gameMaster.view);
  answer(ROOM_SEND_CHANNEL, (input) => gameMaster.send(input));
  gameMaster.on('changed', (view) => {
    if (window && !window.webContents.isDestroyed()) window.webContents.send(ROOM_VIEW_CHANNEL, view);
  });
  gameMaster.on('summoned', () => {
    if (window) return bringToFront(window);
    window = openWindow('#game-master', SHAPE);
    window.once('closed', () => {
      window = null;
      gameMaster.leave();
    });
  });
  players.once('closed', () => window?.close());
}
