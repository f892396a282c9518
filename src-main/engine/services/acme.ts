import { type Bytes, linesOf, trim } from '../text/bytes.ts';
import { SECOND } from '../text/time.ts';
import { Dice } from '../world/chance.ts';
import { attempt } from '../world/errno.ts';
import { type Files, filesAsRoot } from '../world/files/files.ts';
import { type Certificate, type PemPart, pemOf } from '../world/network/certificates.ts';
import { reach } from '../world/network/connect.ts';
import type { Host, World } from '../world/world.ts';
import { singleGet } from './traffic/http.ts';
import { send } from './traffic/send.ts';

export const CERTBOT_HOME = '/etc/letsencrypt';
const CHALLENGES = '/.well-known/acme-challenge';
const VALIDATOR = '192.0.2.80';
const MOST_REDIRECTS = 3;

const LIVE_FILES: Readonly<Record<string, PemPart[]>> = {
  'cert.pem': ['site'],
  'chain.pem': ['intermediate'],
  'fullchain.pem': ['site', 'intermediate'],
  'privkey.pem': ['key'],
};

export const liveDirectory = (name: string): Bytes => `${CERTBOT_HOME}/live/${name}`;
export const renewalPath = (name: string): Bytes => `${CERTBOT_HOME}/renewal/${name}.conf`;

/** How a name's certificate is renewed. With no webroot, certbot answers on port 80 itself. */
export interface Renewal {
  name: string;
  webroot: Bytes | undefined;
  hook: Bytes | undefined;
}

export function renewalOf(files: Files, name: string): Renewal {
  const lines = linesOf(files.read(renewalPath(name))).map((line) => line.split(/=(.*)/s).map(trim));
  const setting = (key: string): Bytes | undefined => lines.find(([first]) => first === key)?.[1];
  const webroot =
    setting('authenticator') === 'webroot' ? (setting('webroot_path') ?? '').replace(/,$/, '') : undefined;
  return { name, webroot, hook: setting('renew_hook') };
}

export function saveCertificate(files: Files, certificate: Certificate): void {
  const directory = liveDirectory(certificate.subject);
  files.makeDirectories(directory);
  for (const [file, parts] of Object.entries(LIVE_FILES))
    files.write(`${directory}/${file}`, pemOf(parts, certificate), 'truncate', parts.includes('key') ? 0o600 : 0o644);
}

/** The authority follows redirects within the site, and does not mind a bad certificate on the way. */
function fetchProblem(world: World, name: string, path: Bytes, token: Bytes): string | undefined {
  const headers = new Map([
    ['host', name],
    ['user-agent', 'Mozilla/5.0 (compatible; ACME validation server)'],
  ]);
  let url = `http://${name}${path}`;
  for (let hops = 0; ; hops++) {
    const tls = url.startsWith('https:');
    const target = { name, port: tls ? 443 : 80, tls, timeoutMs: 10 * SECOND };
    const request = singleGet(url.slice(url.indexOf(name) + name.length), headers);
    const [reply] = send(world, VALIDATOR, target, request);
    if (!reply || 'failure' in reply)
      return `Fetching ${url}: ${reply?.failure === 'refused' ? 'Connection refused' : 'Timeout during connect (likely firewall problem)'}`;
    const { status, body } = reply.response;
    if (status === 200 && body === token) return undefined;
    const next = reply.response.headers.find(([key]) => key === 'Location')?.[1];
    if (!next?.includes(`://${name}/`) || hops === MOST_REDIRECTS) return `Invalid response from ${url}: ${status}`;
    url = next;
  }
}

function standaloneProblem(world: World, host: Host, name: string): string | undefined {
  if (host.listeners.some(({ port }) => port === 80))
    return 'Could not bind TCP port 80 because it is already in use by another process on this system (such as a web server).';
  const path = reach(world, VALIDATOR, {
    protocol: 'tcp',
    destination: world.fleet.dns.records.get(name) ?? '',
    port: 80,
  });
  return typeof path !== 'string' && path.host === host
    ? undefined
    : 'Timeout during connect (likely firewall problem)';
}

/** Proves to the authority that this host answers for the name, by HTTP. Gives the reason if that fails. */
export function challengeProblem(world: World, host: Host, { name, webroot }: Renewal): string | undefined {
  if (!world.fleet.dns.records.has(name) || name.endsWith('.internal'))
    return `DNS problem: NXDOMAIN looking up A for ${name}`;
  if (webroot === undefined) return standaloneProblem(world, host, name);
  const files = filesAsRoot(world, host);
  if (files.peek(webroot)?.kind !== 'directory') return `${webroot} does not exist or is not a directory`;
  const token = new Dice(world.seed, `challenge ${world.now}`).hex(24);
  const path = `${CHALLENGES}/${token}`;
  const failure = attempt(() => {
    files.makeDirectories(webroot + CHALLENGES);
    files.write(webroot + path, token);
  });
  if (failure) return `Couldn't create root for ${name} http-01 challenge responses: ${failure.message}`;
  const problem = fetchProblem(world, name, path, token);
  files.unlink(webroot + path);
  return problem;
}
