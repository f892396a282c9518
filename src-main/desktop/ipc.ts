import { type IpcMainInvokeEvent, ipcMain, type WebContents } from 'electron';
import { CALL_CHANNEL } from './channels.ts';
import { PAGE_ORIGIN } from './pages.ts';

export type Answerer = (method: unknown, request: unknown) => unknown;

export const isFrom = ({ sender, senderFrame }: IpcMainInvokeEvent, page: WebContents): boolean =>
  sender === page && senderFrame === page.mainFrame && senderFrame.origin === PAGE_ORIGIN;

/** It answers our own page alone; the API parses each payload. Calls wait until there is an answerer. */
export function connect(answerer: Promise<Answerer>, page: WebContents): void {
  ipcMain.handle(CALL_CHANNEL, async (event: IpcMainInvokeEvent, method: unknown, request: unknown) => {
    // The game master's window needs the theme.
    if (!isFrom(event, method === 'settings.get' ? event.sender : page))
      return { error: "Only Brownout's own window may call it." };
    return (await answerer)(method, request);
  });
}
