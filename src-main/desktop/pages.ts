import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';

export const SCHEME = 'brownout';
export const PAGE_ORIGIN = `${SCHEME}://app`;

const RENDERER_FOLDER = join(import.meta.dirname, '../renderer');
export const RENDERER_FILES = `${pathToFileURL(RENDERER_FOLDER).href}/`;

/** The interface has an origin of its own, since a `file:` page may read any file. Call this before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePages(): void {
  // Parsing has resolved any `..`, so the path cannot leave the folder.
  protocol.handle(SCHEME, ({ url }) => net.fetch(RENDERER_FILES + new URL(url).pathname.slice(1)));
}
