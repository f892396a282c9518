import type { Bridge, Method, Push, Request, Result } from '#shared/api.ts';
import { REQUEST_BYTES } from '#shared/limits.ts';
import { INTERFACE_SOCKET, KEY } from '#shared/local-server.ts';

const LOST = 'The connection to Brownout is lost. If the server is still running, reload this page.';

type Incoming = { push: Push } | { id: number; result: unknown };

/** It moves out of the address bar, where a projector or a bookmark would show it. */
function takeKey(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get(KEY);
  if (given) {
    sessionStorage.setItem(KEY, given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(KEY) ?? '';
}

/** The API for a page in a browser. Null if the server does not let it in. */
export async function connectBridge(onLost: (message: string) => void): Promise<Bridge | null> {
  const socket = new WebSocket(`${INTERFACE_SOCKET}?${new URLSearchParams({ [KEY]: takeKey() })}`);
  const isOpen = await new Promise<boolean>((resolve) => {
    socket.onopen = () => resolve(true);
    socket.onclose = () => resolve(false);
  });
  if (!isOpen) return null;
  const waiting = new Map<number, (result: unknown) => void>();
  const listeners = new Set<(push: Push) => void>();
  let calls = 0;
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const incoming: Incoming = JSON.parse(data);
    if ('push' in incoming) for (const listener of listeners) listener(incoming.push);
    else {
      waiting.get(incoming.id)?.(incoming.result);
      waiting.delete(incoming.id);
    }
  };
  socket.onclose = () => {
    for (const answer of waiting.values()) answer({ error: LOST });
    onLost(LOST);
  };
  return {
    async call<M extends Method>(method: M, request: Request<M>): Promise<Result<M>> {
      if (socket.readyState !== WebSocket.OPEN) return { error: LOST };
      const id = ++calls;
      const bytes = new TextEncoder().encode(JSON.stringify({ id, method, request }));
      for (let start = 0; start < bytes.length; start += REQUEST_BYTES)
        socket.send(bytes.subarray(start, start + REQUEST_BYTES));
      socket.send('');
      return (await new Promise<unknown>((resolve) => waiting.set(id, resolve))) as Result<M>;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
