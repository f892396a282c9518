import { contextBridge, type IpcRendererEvent, ipcRenderer } from 'electron';
import type { Bridge, Method, Push, Request, Result } from '#shared/api.ts';
import type { OpenedFilesBridge } from '#shared/opened-files.ts';
import type { GameMasterBridge } from '#shared/room.ts';
import { CALL_CHANNEL, OPENED_CHANNEL, PUSH_CHANNEL, ROOM_SEND_CHANNEL, ROOM_VIEW_CHANNEL } from './channels.ts';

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

const gameMaster: GameMasterBridge = {
  view: () => ipcRenderer.invoke(ROOM_VIEW_CHANNEL),
  send: (input) => ipcRenderer.invoke(ROOM_SEND_CHANNEL, input),
  subscribe: (listener) => void ipcRenderer.on(ROOM_VIEW_CHANNEL, (_event, view) => listener(view)),
};

const openedFiles: OpenedFilesBridge = {
  subscribe(listener): void {
    const collect = (): void => void ipcRenderer.invoke(OPENED_CHANNEL).then(listener);
    ipcRenderer.on(OPENED_CHANNEL, collect);
    collect();
  },
};

contextBridge.exposeInMainWorld('brownout', bridge);
contextBridge.exposeInMainWorld('openedFiles', openedFiles);
contextBridge.exposeInMainWorld('gameMaster', gameMaster);
