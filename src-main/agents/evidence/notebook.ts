import type { Seat } from '#shared/team.ts';
import type { Observation } from '../agent.ts';
import { type Entry, farHostOf, isChange, type Reader } from './entry.ts';
import { cronJob, file, holder, listener, mount, process, route, unit, unrunnable, usage } from './host-readers.ts';
import { largestUnit, obstacle } from './obstacles.ts';
import {
  control,
  deadUpstream,
  guesser,
  health,
  phrase,
  proxyPass,
  queue,
  release,
  serverError,
  setting,
} from './service-readers.ts';

const READERS = {
  control,
  cronJob,
  deadUpstream,
  file,
  guesser,
  health,
  holder,
  largestUnit,
  listener,
  mount,
  obstacle,
  phrase,
  process,
  proxyPass,
  queue,
  release,
  route,
  serverError,
  setting,
  unit,
  unrunnable,
  usage,
};

export type FactKind = keyof typeof READERS;
const FACT_KINDS = Object.keys(READERS) as FactKind[];

/** A fact, with where and when it was last seen. */
export type Sighting<Kind extends FactKind> = ReturnType<(typeof READERS)[Kind]['read']>[number] &
  Pick<Entry, 'step' | 'at' | 'host'>;

export interface Message {
  from: Seat;
  text: string;
  /** The last of the seat's own steps before it came. */
  after: number;
}

/** Of a longer output only the two ends are parsed, as a person would read it. */
const READ_CHARACTERS = 16_000;

/** An escalation is answered with a hint, in the middle of whatever is running. It is no evidence. */
const COLLEAGUE = /\[Second on call:[^\]]*\]/g;

const ends = (text: string): string =>
  text.length > 2 * READ_CHARACTERS ? `${text.slice(0, READ_CHARACTERS)}\n${text.slice(-READ_CHARACTERS)}` : text;

/** What one seat has seen, from its observations alone. Facts come from output, so it does not matter who typed. */
export class Notebook {
  readonly entries: Entry[] = [];
  readonly messages: Message[] = [];
  /** The last step that changed something, or after which a colleague had the floor. Zero if there is none. */
  changedInStep = 0;
  readonly #facts = new Map(FACT_KINDS.map((kind) => [kind, new Map<string, Pick<Entry, 'step'>>()]));
  #host: string | undefined;

  /** Call it once with every observation. */
  read({ news, prompt, at }: Observation): void {
    for (const item of news) {
      if (item.kind === 'step') {
        const { command, status } = item;
        const host = farHostOf(command) ?? this.#host ?? prompt.host;
        this.#enter({
          step: this.entries.length + 1,
          at,
          host,
          command,
          output: ends(item.output).replace(COLLEAGUE, ''),
          status,
        });
      } else if (item.kind === 'message') {
        this.messages.push({ from: item.from, text: item.text, after: this.entries.length });
        this.changedInStep = this.entries.length;
      }
    }
    this.#host = prompt.host;
  }

  /** Every fact of a kind, the most recently seen last. */
  known<Kind extends FactKind>(kind: Kind): Sighting<Kind>[] {
    return [...(this.#facts.get(kind)?.values() ?? [])] as Sighting<Kind>[];
  }

  /** Those seen since the last change, which may be trusted to hold now. */
  fresh<Kind extends FactKind>(kind: Kind): Sighting<Kind>[] {
    return this.known(kind).filter(({ step }) => step > this.changedInStep);
  }

  /** Files that `du` or `ls` showed under a directory, the largest first. */
  bigFiles(directory = '/'): { path: string; bytes: number; step: number }[] {
    const listed = this.known('file').filter(({ mode }) => mode.startsWith('-'));
    const all = [...this.known('usage'), ...listed].sort((a, b) => a.step - b.step);
    const prefix = directory.replace(/\/?$/, '/');
    return [...new Map(all.map((found) => [found.path, found])).values()]
      .filter(({ path }) => path.startsWith(prefix) && !all.some((other) => other.path.startsWith(`${path}/`)))
      .sort((a, b) => b.bytes - a.bytes);
  }

  /** The latest step whose command matches, or is, `command`. */
  lastRun(command: RegExp | string): Entry | undefined {
    return this.entries.findLast((entry) =>
      typeof command === 'string' ? entry.command === command : command.test(entry.command),
    );
  }

  #enter(entry: Entry): void {
    this.entries.push(entry);
    if (isChange(entry.command)) this.changedInStep = entry.step;
    if (/^(?:incident (?!status)|delegate )/.test(entry.command)) return;
    const { step, at, host } = entry;
    for (const [kind, facts] of this.#facts) {
      const reader: Reader<object> = READERS[kind];
      for (const fact of reader.read(entry)) {
        const key = `${host} ${reader.key(fact)}`;
        facts.delete(key);
        facts.set(key, { ...fact, ...{ step, at, host } });
      }
    }
  }
}
