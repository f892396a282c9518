import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';

export const SCHEME = 'brownout';
export const PAGE_ORIGIN = `${SCHEME}://app`;

const RENDERER_FOLDER = join(import.meta.dirname, '../renderer');
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
};

/** The interface has an origin of its own, since a `file:` page may read any file. Call this before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePages(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    // Parsing has resolved any `..` and nothing is decoded, so the path cannot leave the folder.
    const path = join(RENDERER_FOLDER, new URL(url).pathname);
    const type = TYPES[extname(path)];
    const body = type && (await readFile(path).catch(() => null));
    return body ? new Response(body, { headers: { 'content-type': type } }) : new Response(null, { status: 404 });
  });
}
