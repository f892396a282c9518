import { createHash } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import { UserError } from '#engine/errors.ts';
import type { Call, Message, Tool, Trace, TracedCall } from '#shared/inference.ts';
import { reading, writing } from './database.ts';

type PartKind = 'message' | 'tool';

const OF_EPISODE = 'episode = (SELECT number FROM episodes WHERE id = ?)';
const FIND_PART = 'SELECT position FROM prompt_parts WHERE episode = :episode AND kind = :kind AND digest = :digest';
const ADD_PART = `
  INSERT INTO prompt_parts (episode, kind, digest, data, position)
  SELECT :episode, :kind, :digest, :data, count(*) FROM prompt_parts WHERE episode = :episode AND kind = :kind
  RETURNING position`;

/** The calls that were made to models for each episode. A prompt is kept as a list of parts, each stored once. */
export class Traces {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** It needs no lease, and takes calls about an episode that has ended. */
  add(id: string, call: Call): void {
    const database = this.#database;
    const write = (): void => {
      const episode = database.prepare<[string], number>('SELECT number FROM episodes WHERE id = ?').pluck().get(id);
      if (episode === undefined) throw new UserError(`There is no episode ${id} in the history.`);
      const traced: TracedCall = {
        ...call,
        messages: this.#placesOf(episode, 'message', call.messages),
        tools: this.#placesOf(episode, 'tool', call.tools),
      };
      database.prepare('INSERT INTO calls (episode, data) VALUES (?, ?)').run(episode, JSON.stringify(traced));
    };
    writing(database, write);
  }

  /** Adds the calls of another copy of the episode that are not here yet, and gives their number. */
  merge(id: string, { messages, tools, calls }: Trace): number {
    const keyOf = ({ messages: _, tools: __, ...call }: TracedCall): string => JSON.stringify(call);
    const known = new Set(this.calls(id).map(keyOf));
    const fresh = calls.filter((call) => !known.has(keyOf(call)));
    if (fresh.length === 0) return 0;
    const episode = Number(this.#database.prepare('SELECT number FROM episodes WHERE id = ?').pluck().get(id));
    const messageAt = this.#placesOf(episode, 'message', messages);
    const toolAt = this.#placesOf(episode, 'tool', tools);
    const insert = this.#database.prepare('INSERT INTO calls (episode, data) VALUES (?, ?)');
    for (const call of fresh) {
      const places = { messages: call.messages.map((at) => messageAt[at]), tools: call.tools.map((at) => toolAt[at]) };
      insert.run(episode, JSON.stringify({ ...call, ...places }));
    }
    return fresh.length;
  }

  /** Empty for an episode without models. */
  get(id: string): Trace {
    const parts = `SELECT data FROM prompt_parts WHERE ${OF_EPISODE} AND kind = ? ORDER BY position`;
    const read = (): Trace => ({
      messages: this.#values<Message>(parts, id, 'message'),
      tools: this.#values<Tool>(parts, id, 'tool'),
      calls: this.calls(id),
    });
    return reading(this.#database, read);
  }

  /** Without the text of their prompts. */
  calls(id: string): TracedCall[] {
    const query = `SELECT data FROM calls WHERE ${OF_EPISODE} ORDER BY number`;
    return reading(this.#database, () => this.#values<TracedCall>(query, id));
  }

  #placesOf(episode: number, kind: PartKind, parts: readonly object[]): number[] {
    const find = this.#database.prepare<[object], number>(FIND_PART).pluck();
    const add = this.#database.prepare<[object], number>(ADD_PART).pluck();
    return parts.map((part) => {
      const data = JSON.stringify(part);
      const row = { episode, kind, data, digest: createHash('sha256').update(data).digest() };
      return Number(find.get(row) ?? add.get(row));
    });
  }

  #values<Value>(query: string, ...parameters: string[]): Value[] {
    const rows = this.#database
      .prepare<string[], string>(query)
      .pluck()
      .all(...parameters);
    return rows.map((data) => JSON.parse(data));
  }
}
