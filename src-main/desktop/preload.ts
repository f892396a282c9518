import { contextBridge, type IpcRendererEvent, ipcRenderer } from 'electron';
import type { Bridge, Method, Push, Request, Result } from '#shared/api.ts';
import { CALL_CHANNEL, PUSH_CHANNEL } from './channels.ts';

const bridge: Bridge = {
  call<M extends Method>(method: M, request: Request<M>): Promise<Result<M>> {
    return ipcRenderer.invoke(CALL_CHANNEL, method, request);
  },

  subscribe(listener: (push: Push) => void): () => void {
    // The event stays here: through it a page could reach all of ipcRenderer.
    const forward = (_event: IpcRendererEvent, push: Push): void => listener(push);
    ipcRenderer.on(PUSH_CHANNEL, forward);
    return () => {
      ipcRenderer.off(PUSH_CHANNEL, forward);
    };
  },
};

contextBridge.exposeInMainWorld('brownout', bridge);
