import { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { RoomResponses, RoomView } from '#shared/room.ts';
import { ALONE } from '#shared/team.ts';
import { RoomInput } from '#shared/terminal.ts';
import { chooserFor, drawSeed, drillFor } from '../drills/catalogue.ts';
import { reported, UserError } from '../errors.ts';
import type { Handlers } from '../handlers.ts';
import type { LiveEpisodes } from '../playing/live-episodes.ts';
import type { Workspace } from '../workspace.ts';

interface Signals {
  /** A door that has a private window listens for this, and opens it. */
  summoned: [];
  changed: [view: RoomView | null];
}

/** The private side of a drill for a room. It is no part of the contract, so no player's window or client can reach it. */
export class GameMaster extends EventEmitter<Signals> {
  readonly #workspace: Workspace;
  readonly #live: LiveEpisodes;
  #id: string | null = null;

  constructor(workspace: Workspace, live: LiveEpisodes) {
    super();
    this.#workspace = workspace;
    this.#live = live;
    live.on('turnover', (id) => this.notice(id));
  }

  get view(): RoomView | null {
    return this.#id === null ? null : this.#live.backstage(this.#id);
  }

  /** Trusts nothing about the input. Gives the reason if it is refused. */
  send(input: unknown): string | null {
    try {
      const parsed = RoomInput.safeParse(input);
      if (!parsed.success) throw new UserError(z.prettifyError(parsed.error));
      if (this.#id === null) throw new UserError('No drill is running for a room.');
      this.#live.get(this.#id).feed(parsed.data, 'game master');
      return null;
    } catch (error) {
      return reported(error);
    }
  }

  /** The players are not left waiting for someone who has gone. */
  leave(): void {
    if (this.view?.paused) this.send({ kind: 'pause', paused: false });
    this.#id = null;
  }

  /** Something has happened in that episode. */
  notice(id: string): void {
    if (id === this.#id) this.emit('changed', this.view);
  }

  handlers(): Handlers<keyof RoomResponses> {
    return {
      'room.start': async ({ drill: name, mode, seed = drawSeed() }) => {
        this.#refuseWithoutWindow();
        const drill = drillFor(chooserFor(this.#workspace), name, seed);
        const terms = { seed, mode, attended: true, surprise: false, origin: { room: true as const } };
        const id = this.#live.launch(drill, this.#live.cast(ALONE, seed), terms);
        this.#summon(id);
        return this.#live.resume(id);
      },
      'room.open': ({ id }) => {
        this.#refuseWithoutWindow();
        if (!this.#workspace.history.get(id).record.summary.room)
          throw new UserError('Only a drill that was started for a room has a game master.');
        this.#summon(id);
      },
    };
  }

  #refuseWithoutWindow(): void {
    if (this.listenerCount('summoned') === 0)
      throw new UserError('A drill for a room needs a second window, which only the desktop app has.');
  }

  #summon(id: string): void {
    if (id !== this.#id) this.leave();
    this.#id = id;
    this.emit('summoned');
    this.emit('changed', this.view);
  }
}
