import { accessSync, constants, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { app, session } from 'electron';
import { z } from 'zod';
import { defaultDataFolder } from '../api/places.ts';
import { confineSession } from './confinement.ts';
import { connect } from './ipc.ts';
import { installMenu } from './menu.ts';
import { bundlesAmong, OpenedFiles } from './opened-files.ts';
import { declarePageScheme, servePages } from './pages.ts';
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

function start(dataFolder: string, opened: OpenedFiles): void {
  confineSession(session.defaultSession);
  servePages();
  installMenu((paths) => opened.add(paths));
  const window = openWindow();
  // The engine is most of the code. It loads while Chromium starts the page's process.
  const backend = import('./backend.ts').then(({ startBackend }) => startBackend(dataFolder, window));
  connect(backend, window.webContents);
  opened.connect(window.webContents);
  app.on('second-instance', (_event, _args, _folder, launch) => {
    opened.add(Launch.safeParse(launch).data?.bundles ?? []);
    bringToFront(window);
  });
}

const dataFolder = defaultDataFolder();
app.setPath('userData', profileFolder(dataFolder));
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
  app.once('ready', () => start(dataFolder, opened));
} else {
  console.error(`Brownout is already open on ${dataFolder}.`);
  app.quit();
}
