import { accessSync, constants, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { app, session } from 'electron';
import { z } from 'zod';
import { Api } from '../api/api.ts';
import { Workspace } from '../api/workspace.ts';
import { confineSession } from './confinement.ts';
import { connectGameMaster } from './game-master.ts';
import { connect } from './ipc.ts';
import { systemKeyring } from './keyring.ts';
import { installMenu } from './menu.ts';
import { bundlesAmong, OpenedFiles } from './opened-files.ts';
import { declarePageScheme, servePages } from './pages.ts';
import { pdfPrinter } from './printer.ts';
import { bringToFront, openWindow } from './window.ts';

/** What a second launch tells the first. */
const Launch = z.object({ bundles: z.array(z.string()) });

/** Electron allows one instance for each profile, so keeping it in the data folder allows one for each of those. */
function profileFolder(dataFolder: string): string {
  const folder = join(dataFolder, 'window');
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    // The window must still open, to say what is wrong with the data folder.
    return mkdtempSync(join(tmpdir(), 'brownout-'));
  }
}

function start(workspace: Workspace, opened: OpenedFiles): void {
  workspace.printer = pdfPrinter();
  const api = new Api(workspace, systemKeyring());
  api.server.offer(async (port) => {
    const { startServer } = await import('../server/server.ts');
    return startServer(workspace, api, { host: '127.0.0.1', port, allowedOrigins: [] });
  });
  confineSession(session.defaultSession);
  servePages();
  installMenu((paths) => opened.add(paths));
  const window = openWindow();
  connect(api, window.webContents);
  connectGameMaster(api, window);
  opened.connect(window.webContents);
  app.on('second-instance', (_event, _args, _folder, launch) => {
    opened.add(Launch.safeParse(launch).data?.bundles ?? []);
    bringToFront(window);
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void api.close().finally(() => app.exit());
  });
}

const workspace = new Workspace();
app.setPath('userData', profileFolder(workspace.dataFolder));
const bundles = bundlesAmong(process.argv.slice(1));
if (app.requestSingleInstanceLock({ bundles })) {
  const opened = new OpenedFiles();
  opened.add(bundles);
  // macOS passes files this way, and may do so before the app is ready.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    opened.add([path]);
  });
  declarePageScheme();
  app.once('ready', () => start(workspace, opened));
} else {
  console.error(`Brownout is already open on ${workspace.dataFolder}.`);
  app.quit();
}
