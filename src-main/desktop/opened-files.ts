import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ipcMain, type WebContents } from 'electron';
import { BUNDLE_BYTES } from '#shared/limits.ts';
import type { OpenedFile } from '#shared/opened-files.ts';
import { reported } from '../api/errors.ts';
import { readBytes } from '../api/files.ts';
import { OPENED_CHANNEL } from './channels.ts';
import { isFrom } from './ipc.ts';

/** Some file managers pass an address for a path. */
export function bundlesAmong(args: string[]): string[] {
  const bundles = args.filter((arg) => /^[^-].*\.brownout$/i.test(arg));
  return bundles.map((arg) => (arg.startsWith('file:///') ? fileURLToPath(arg) : resolve(arg)));
}

function read(path: string): OpenedFile {
  try {
    return { name: basename(path), bytes: new Uint8Array(readBytes(path, BUNDLE_BYTES)) };
  } catch (error) {
    return { error: reported(error) };
  }
}

/** Files wait here until the page asks for them, since they may come before it has loaded. */
export class OpenedFiles {
  readonly #waiting: string[] = [];
  #page: WebContents | null = null;

  add(paths: string[]): void {
    this.#waiting.push(...paths);
    if (this.#page && !this.#page.isDestroyed()) this.#page.send(OPENED_CHANNEL);
  }

  connect(page: WebContents): void {
    this.#page = page;
    ipcMain.handle(OPENED_CHANNEL, (event) => (isFrom(event, page) ? this.#waiting.splice(0).map(read) : []));
  }
}
