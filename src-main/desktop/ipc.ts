import { type IpcMainInvokeEvent, ipcMain, type WebContents } from 'electron';
import { type Api, isMethod } from '../api/api.ts';
import { CALL_CHANNEL, PUSH_CHANNEL } from './channels.ts';
import { PAGE_ORIGIN } from './pages.ts';

export const isFrom = ({ sender, senderFrame }: IpcMainInvokeEvent, page: WebContents): boolean =>
  sender === page && senderFrame === page.mainFrame && senderFrame.origin === PAGE_ORIGIN;

/** It answers our own page alone; the API parses each payload. */
export function connect(api: Api, page: WebContents): void {
  ipcMain.handle(CALL_CHANNEL, (event: IpcMainInvokeEvent, method: unknown, request: unknown) => {
    // The game master's window needs the theme.
    if (!isFrom(event, method === 'settings.get' ? event.sender : page))
      return { error: "Only Brownout's own window may call it." };
    return isMethod(method) ? api.call(method, request) : { error: 'There is no such method.' };
  });
  api.subscribe((push) => {
    if (!page.isDestroyed()) page.send(PUSH_CHANNEL, push);
  });
}
