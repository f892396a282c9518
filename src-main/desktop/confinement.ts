import { extname, join } from 'node:path';
import { app, type Session, type WebContents } from 'electron';
import { PAGE_ORIGIN } from './pages.ts';

const LOCAL_ADDRESSES = [`${PAGE_ORIGIN}/`, `blob:${PAGE_ORIGIN}/`, 'data:'];

export function confineSession(session: Session): void {
  session.setPermissionCheckHandler(() => false);
  session.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  session.webRequest.onBeforeRequest(({ url }, answer) => {
    answer({ cancel: !LOCAL_ADDRESSES.some((address) => url.startsWith(address)) });
  });
  // The spell checker downloads a dictionary for each of its languages.
  session.setSpellCheckerEnabled(false);
  session.setSpellCheckerLanguages([]);

  session.on('will-download', (_event, download) => {
    const extension = extname(download.getFilename()).slice(1);
    download.setSaveDialogOptions({
      title: 'Export',
      defaultPath: join(app.getPath('downloads'), download.getFilename()),
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
    });
  });
}

export function confinePage(page: WebContents): void {
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-attach-webview', (event) => event.preventDefault());
  page.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && event.url === page.getURL();
    if (!isReload) event.preventDefault();
  });
}
