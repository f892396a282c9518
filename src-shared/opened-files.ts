/** A file that the desktop asked the app to open. */
export type OpenedFile = { name: string; bytes: Uint8Array<ArrayBuffer> } | { error: string };

/** `window.openedFiles`, which a page in a browser lacks. The page never names a path. */
export interface OpenedFilesBridge {
  /** Gives the files that are waiting, and then those that come later. */
  subscribe(listener: (files: OpenedFile[]) => void): void;
}
