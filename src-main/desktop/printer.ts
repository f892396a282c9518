import { randomUUID } from 'node:crypto';
import { app, BrowserWindow, type Session, session } from 'electron';
import type { Printer } from '../api/workspace.ts';
import { confinePage, confineSession } from './confinement.ts';
import { PAGE_ORIGIN, SCHEME } from './pages.ts';

const LETTER_COUNTRIES = ['US', 'CA', 'MX'];

/** Prints in a hidden window that runs no script, has no bridge and can reach nothing but the page. */
export function pdfPrinter(): Printer {
  const pages = new Map<string, string>();
  let printing: Session | undefined;

  function openSession(): Session {
    const opened = session.fromPartition('print');
    confineSession(opened);
    const headers = { 'content-type': 'text/html; charset=utf-8' };
    opened.protocol.handle(SCHEME, ({ url }) => new Response(pages.get(url) ?? '', { headers }));
    return opened;
  }

  return async (html) => {
    printing ??= openSession();
    const address = `${PAGE_ORIGIN}/${randomUUID()}`;
    const window = new BrowserWindow({
      show: false,
      webPreferences: { session: printing, sandbox: true, javascript: false, spellcheck: false },
    });
    confinePage(window.webContents);
    pages.set(address, html);
    try {
      await window.loadURL(address);
      const pageSize = LETTER_COUNTRIES.includes(app.getLocaleCountryCode()) ? 'Letter' : 'A4';
      return await window.webContents.printToPDF({ pageSize, printBackground: true, generateTaggedPDF: true });
    } finally {
      pages.delete(address);
      window.destroy();
    }
  };
}
