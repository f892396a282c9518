import type { Frame, ServiceHealth } from '#shared/panels.ts';
import type { Seat } from '#shared/team.ts';
import type { Observation } from '../agent.ts';
import { type Entry, isChange } from '../evidence/entry.ts';
import type { FactKind, Notebook, Sighting } from '../evidence/notebook.ts';
import { failingServices } from '../evidence/panels.ts';
import type { Diagnosis, Steps } from './page.ts';

const MOST_TRIES = 4;
/** How long a fix is given before it is tried again. */
const PATIENCE_MS = 20_000;

export interface Fix {
  run: string;
  why: string;
  diagnosis?: Diagnosis;
  /** Seconds that it takes to show. */
  settles?: number;
}

/** What the runbook's pages may know on one turn: the panels and the notebook. The drill's title and story are not in it. */
export class Situation {
  readonly notebook: Notebook;
  readonly frame: Frame;
  readonly seat: Seat;
  readonly at: number;
  readonly pagedAt: number;
  readonly question: string | null;
  /** Deepest first. */
  readonly failing: readonly ServiceHealth[];
  /** What was seen up to this step may no longer hold. */
  readonly #staleUntil: number;

  constructor(notebook: Notebook, { frame, seat, at, briefing }: Observation) {
    this.notebook = notebook;
    this.frame = frame;
    this.seat = seat;
    this.at = at;
    this.pagedAt = briefing.pagedAt;
    this.question = briefing.question;
    this.failing = failingServices(frame);
    this.#staleUntil = Math.max(notebook.changedInStep, notebook.lastRun(/\bsleep \d/)?.step ?? 0);
  }

  /** The host on which terminals open. */
  get home(): string {
    return this.frame.hosts[0]?.name ?? '';
  }

  /** The last step that changed something, or that asked a specialist to. */
  get lastChange(): Entry | undefined {
    return this.notebook.entries.findLast(({ command }) => isChange(command) || /^delegate (?!orch)/.test(command));
  }

  /** Goes before a command that edits a root-owned file. A specialist's own files need no sudo, and it has none for others. */
  get editor(): string {
    return this.seat === 'solo' ? 'sudo ' : '';
  }

  service(name: string): ServiceHealth | undefined {
    return this.frame.services.find((service) => service.name === name);
  }

  /** The line that runs `command` on a host. A far datacenter is reached by its console while links are in trouble. */
  on(host: string, command: string): string {
    if (host === this.home) return command;
    const isRisky =
      this.groupOf(host) !== this.groupOf(this.home) && this.frame.links.some(({ status }) => status !== 'up');
    return `${isRisky ? 'console' : 'ssh'} ${host} ${/^[\w ./:=-]+$/.test(command) ? command : `"${command}"`}`;
  }

  /** The line that runs `sql` in the shop's database on a host, and prints bare rows. */
  psql(host: string, sql: string): string {
    return this.on(host, `sudo -u postgres psql shop -Atc '${sql}'`);
  }

  groupOf(host: string): string | null {
    return this.frame.hosts.find(({ name }) => name === host)?.group ?? null;
  }

  /** The output of a command, which is run unless its last output still holds. Only `spoiledBy` spoils it, if that is given. */
  *look(command: string, reasoning: string, spoiledBy?: RegExp): Steps<string> {
    const entry = this.notebook.lastRun(command);
    const staleUntil = spoiledBy ? (this.notebook.lastRun(spoiledBy)?.step ?? 0) : this.#staleUntil;
    if (entry && entry.step > staleUntil) return entry.output;
    yield { command, reasoning };
    return '';
  }

  current<Kind extends FactKind>(kind: Kind): Sighting<Kind>[] {
    return this.notebook.known(kind).filter(({ step }) => step > this.#staleUntil);
  }

  /** Current facts that are `wanted`. The command is run only if no step, the agent's or a person's, has shown one. */
  *find<Kind extends FactKind>(
    kind: Kind,
    wanted: (fact: Sighting<Kind>) => boolean,
    command: string,
    reasoning: string,
  ): Steps<Sighting<Kind>[]> {
    const facts = this.current(kind).filter(wanted);
    if (facts.length === 0) yield* this.look(command, reasoning);
    return facts;
  }

  /** Makes a change, unless it has just been made or has been tried too often. */
  *fix({ run, why, diagnosis, settles }: Fix): Steps {
    const command = settles ? `${run} && sleep ${settles}` : run;
    const tries = this.notebook.entries.filter((entry) => entry.command === command);
    const last = tries.at(-1);
    const isTooSoon = last && last.step >= this.notebook.changedInStep && this.at - last.at < PATIENCE_MS;
    if (tries.length < MOST_TRIES && !isTooSoon) yield { command, reasoning: why, diagnosis };
  }

  hasRun(command: RegExp): boolean {
    return this.notebook.lastRun(command) !== undefined;
  }
}

/** A command line that ends in a message. */
export const saying = (verb: string, text: string): string => `${verb} '${text.replaceAll("'", '')}'`;
