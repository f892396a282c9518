import { z } from 'zod';
import type { LiveRecord } from './api.ts';
import { Mode, Seed } from './drill.ts';
import type { RoomInput } from './terminal.ts';

const id = z.string().min(1).max(64);

/** What the players' window may ask. All else about a room goes through `GameMasterBridge`. */
export const ROOM_REQUESTS = {
  /** Starts a drill, and opens the game master's window on it. */
  'room.start': z.object({ drill: z.string().max(200), mode: Mode, seed: Seed.optional() }),
  /** Opens that window again. */
  'room.open': z.object({ id }),
} as const;

export interface RoomResponses {
  'room.start': LiveRecord;
  'room.open': null;
}

/** What the game master knows and the players do not. */
export interface Backstage {
  at: number;
  faults: {
    component: string;
    cause: string;
    chain: string[];
    fix: string[];
    /** Null where there is only something to find out. */
    present: boolean | null;
    injectedAt: number | null;
    clues: { text: string; step: number | null }[];
  }[];
  questions: { from: string; asks: string; at: number; answeredInStep: number | null }[];
  injectable: { token: number; label: string }[];
}

export interface RoomView extends Backstage {
  title: string;
  /** The game master has paused it. */
  paused: boolean;
}

/** `window.gameMaster`. The main process answers it for the game master's window alone. Null means that no drill is running. */
export interface GameMasterBridge {
  view(): Promise<RoomView | null>;
  /** Gives the reason if it is refused. */
  send(input: RoomInput): Promise<string | null>;
  subscribe(listener: (view: RoomView | null) => void): void;
}
