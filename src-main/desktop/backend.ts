import { app, type BrowserWindow } from 'electron';
import { Api, isMethod } from '../api/api.ts';
import { Workspace } from '../api/workspace.ts';
import { PUSH_CHANNEL } from './channels.ts';
import { connectGameMaster } from './game-master.ts';
import type { Answerer } from './ipc.ts';
import { systemKeyring } from './keyring.ts';
import { pdfPrinter } from './printer.ts';

/** All that stands behind the window: the engine, the history and the local server. */
export function startBackend(dataFolder: string, window: BrowserWindow): Answerer {
  const workspace = new Workspace(dataFolder);
  workspace.printer = pdfPrinter();
  const api = new Api(workspace, systemKeyring());
  api.server.offer(async (port) => {
    const { startServer } = await import('../server/server.ts');
    return startServer(workspace, api, { host: '127.0.0.1', port, allowedOrigins: [] });
  });
  const page = window.webContents;
  api.subscribe((push) => {
    if (!page.isDestroyed()) page.send(PUSH_CHANNEL, push);
  });
  connectGameMaster(api, window);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void api.close().finally(() => app.exit());
  });
  return (method, request) => (isMethod(method) ? api.call(method, request) : { error: 'There is no such method.' });
}
