import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';

const SCHEME = 'brownout';
export const PAGE_ORIGIN = `${SCHEME}://app`;

const RENDERER_FOLDER = join(import.meta.dirname, '../renderer');
export const RENDERER_FILES = `${pathToFileURL(RENDERER_FOLDER).href}/`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js and CodeMirror write style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** The interface has an origin of its own, since a `file:` page may read any file. Call this before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePages(): void {
  protocol.handle(SCHEME, async (request) => {
    // Parsing has resolved any `..`, so the path cannot leave the folder.
    const file = await net.fetch(RENDERER_FILES + new URL(request.url).pathname.slice(1));
    const headers = new Headers(file.headers);
    headers.set('Content-Security-Policy', CONTENT_SECURITY_POLICY);
    return new Response(file.body, { headers });
  });
}
