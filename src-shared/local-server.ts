import { z } from 'zod';

export const USUAL_PORT = 7860;
export const Port = z.int().min(0).max(65_535);

/** The older APIs, each of which can take the root. */
export const DIALECTS = ['chaoslab', 'split-brain'] as const;
export type Dialect = (typeof DIALECTS)[number];

/** Where the interface in a browser finds its socket, and the name of its key in the page's and the socket's address. */
export const INTERFACE_SOCKET = '/interface';
export const KEY = 'key';

export const SERVER_REQUESTS = {
  'server.get': z.object({}),
  /** It is remembered for the next launch. */
  'server.set': z.object({ on: z.boolean(), port: Port }),
} as const;

export interface ServerAddresses {
  /** For outside clients. */
  url: string;
  /** For a browser. It holds this launch's key. */
  pageUrl: string;
}

export interface ServerView {
  port: number;
  /** Null while it is off. */
  addresses: ServerAddresses | null;
  /** Why it is off although it should be on. */
  problem: string | null;
  /** False under `brownout serve`. */
  isSwitchable: boolean;
}

export interface ServerResponses {
  'server.get': ServerView;
  'server.set': ServerView;
}
