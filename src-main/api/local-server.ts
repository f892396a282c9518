import { Port, type ServerAddresses, type ServerResponses, type ServerView, USUAL_PORT } from '#shared/local-server.ts';
import { reported, UserError } from './errors.ts';
import type { Handlers } from './handlers.ts';
import type { Workspace } from './workspace.ts';

export interface Listening extends ServerAddresses {
  close(): Promise<void>;
}

type Listen = (port: number) => Promise<Listening>;

/** The switch in Settings. The server itself is a door, so whoever has one hands it in. */
export class LocalServer {
  readonly #workspace: Workspace;
  #listen: Listen | undefined;
  #listening: Listening | undefined;
  #problem: string | null = null;
  /** One change at a time. */
  #changing: Promise<void> = Promise.resolve();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  handlers(): Handlers<keyof ServerResponses> {
    return {
      'server.get': () => this.#view(),
      'server.set': ({ on, port }) => {
        if (!this.#listen) throw new UserError('"brownout serve" runs this server. Stop it there.');
        this.#workspace.history.saveSettings({ serves: Number(on), port });
        this.#follow();
        return this.#view();
      },
    };
  }

  /** Starts it at once if it was left on. */
  offer(listen: Listen): void {
    this.#listen = listen;
    this.#follow();
  }

  /** For a server that has no switch. */
  adopt(listening: Listening): void {
    this.#listening = listening;
  }

  async close(): Promise<void> {
    await this.#changing;
    await this.#stop();
  }

  #wanted(): { on: boolean; port: number } {
    const saved = this.#workspace.history.settings();
    return { on: saved.get('serves') === 1, port: Port.catch(USUAL_PORT).parse(saved.get('port')) };
  }

  async #view(): Promise<ServerView> {
    await this.#changing;
    const { url, pageUrl } = this.#listening ?? {};
    const addresses = url && pageUrl ? { url, pageUrl } : null;
    return { port: this.#wanted().port, addresses, problem: this.#problem, isSwitchable: this.#listen !== undefined };
  }

  #follow(): void {
    this.#changing = this.#changing
      .then(async () => {
        this.#problem = null;
        await this.#stop();
        const { on, port } = this.#wanted();
        if (on) this.#listening = await this.#listen?.(port);
      })
      .catch((error: unknown) => {
        this.#problem = reported(error);
      });
  }

  async #stop(): Promise<void> {
    await this.#listening?.close();
    this.#listening = undefined;
  }
}
