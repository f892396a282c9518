import { History } from '../history/history.ts';
import { Inference } from '../inference/inference.ts';
import { Library } from './library.ts';
import { defaultDataFolder, RESOURCES } from './places.ts';

/** Turns a web page into a PDF. */
export type Printer = (html: string) => Promise<Uint8Array>;

/** What every use case works on: the drills, the history in one data folder, and the LLM endpoints. */
export class Workspace {
  /** Only the app has one. */
  printer: Printer | null = null;
  readonly dataFolder: string;
  readonly library: Library;
  readonly inference: Inference;
  #history: History | undefined;

  constructor(dataFolder: string = defaultDataFolder(), inference: Inference = new Inference()) {
    this.inference = inference;
    this.dataFolder = dataFolder;
    this.library = new Library(RESOURCES, dataFolder);
  }

  /** Opened on first use, so that what needs no history works without one, and a retry works after a repair. */
  get history(): History {
    this.#history ??= new History(this.dataFolder);
    return this.#history;
  }

  close(): void {
    this.#history?.close();
    this.#history = undefined;
  }
}
