import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { RESOURCES } from '../api/places.ts';
import { confinePage } from './confinement.ts';
import { PAGE_ORIGIN } from './pages.ts';

const USUAL_SHAPE = { width: 1440, height: 900, minWidth: 1024, minHeight: 700 };

export function openWindow(fragment = '', shape = USUAL_SHAPE): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Brownout',
    icon: join(RESOURCES, 'icon.png'),
    ...shape,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#151920' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  confinePage(window.webContents);
  // The drill runs in this process, so a new page can attach to it again.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || reason === 'launch-failed') return;
    // Chromium is still clearing the old page away, and a reload from within that ends the whole app.
    setTimeout(() => window.isDestroyed() || window.reload());
  });
  void window.loadURL(`${PAGE_ORIGIN}/index.html${fragment}`);
  return window;
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
}
