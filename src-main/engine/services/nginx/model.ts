import type { Bytes } from '../../text/bytes.ts';
import type { Certificate } from '../../world/network/certificates.ts';
import type { Endpoint } from '../../world/network/sockets.ts';

export interface Peer extends Endpoint {
  /** Zero for a backup, which only gets what the others have failed. */
  weight: number;
}

export interface Proxying {
  kind: 'proxy';
  /** As written: an upstream's name, or a host and port. */
  authority: Bytes;
  peers: Peer[];
  /** Its upstream has `keepalive`. */
  hasPool: boolean;
  tls: boolean;
  replacement: Bytes | null;
}

export type Action =
  Proxying | { kind: 'return'; status: number; text: Bytes } | { kind: 'status' } | { kind: 'files' };

export interface ErrorPage {
  statuses: number[];
  /** The status to send with the page: a number, the error's own, or whichever the page comes with. */
  sentAs: number | 'error' | 'page';
  target: Bytes;
}

/** What a block inherits from those around it. */
export interface Scope {
  accessLog: Bytes | null;
  errorLog: Bytes;
  root: Bytes;
  index: Bytes[];
  defaultType: Bytes;
  showsVersion: boolean;
  mostBodyBytes: number;
  connectMs: number;
  readMs: number;
  proxyVersion: Bytes;
  addedHeaders: { name: Bytes; value: Bytes; always: boolean }[];
  proxyHeaders: [name: Bytes, value: Bytes][];
  /** The first rule that covers a client decides. */
  access: { allows: boolean; network: string }[];
  /** Proxies whose word is taken for a client's address, and the header that holds it. */
  trusted: string[];
  addressHeader: Bytes;
  errorPages: ErrorPage[];
}

export interface Location extends Scope {
  /** A path, a regular expression or an `@name`. */
  path: Bytes;
  modifier: '' | '=' | '^~' | '~' | '~*';
  isInternal: boolean;
  alias: Bytes | null;
  tryFiles: Bytes[];
  action: Action;
}

export interface Server {
  listens: (Endpoint & { tls: boolean; isDefault: boolean; where: Bytes | undefined })[];
  names: Bytes[];
  /** As it was on disk when the configuration was loaded. */
  chain: Certificate[];
  /** As written, and last the server's own handling. */
  locations: Location[];
}
