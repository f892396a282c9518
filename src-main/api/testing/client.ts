import { expect, onTestFinished, vi } from 'vitest';
import type { Method, Push, Request, Responses } from '#shared/api.ts';
import type { Mode } from '#shared/drill.ts';
import { type LiveEvent, stepsOf } from '#shared/events.ts';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { Api } from '../api.ts';
import { Workspace } from '../workspace.ts';

export const DRILL = 'disk_space_crisis';

/** Uses the API as the interface does. */
export class Client {
  readonly folder: string;
  readonly workspace: Workspace;
  readonly api: Api;
  readonly pushes: Push[] = [];
  id = '';

  constructor(folder = temporaryFolder(), open = (workspace: Workspace) => new Api(workspace)) {
    this.folder = folder;
    this.workspace = new Workspace(folder);
    this.api = open(this.workspace);
    this.api.subscribe((push) => this.pushes.push(push));
    onTestFinished(() => this.api.close());
  }

  get events(): LiveEvent[] {
    return this.pushes.flatMap((push) => (push.kind === 'events' ? push.events : []));
  }

  async call<M extends Method>(method: M, request: Request<M>): Promise<Responses[M]> {
    const result = await this.api.call(method, request);
    if ('error' in result) throw new Error(result.error);
    return result.value;
  }

  async start(mode: Mode = 'practice') {
    const record = await this.call('episode.start', { drill: DRILL, mode, seed: 7 });
    this.id = record.summary.id;
    return record;
  }

  resume(id: string) {
    this.id = id;
    return this.call('episode.resume', { id });
  }

  send(text: string) {
    return this.call('episode.input', { id: this.id, input: { kind: 'line', terminal: 1, text } });
  }

  /** Sends a line and gives its output. */
  async run(text: string): Promise<string> {
    const before = this.events.length;
    const isDone = (event: LiveEvent) =>
      event.type === 'end' || (event.type === 'prompt' && event.prompt.kind === 'line');
    await this.send(text);
    await vi.waitFor(() => expect(this.events.slice(before).some(isDone)).toBe(true), {
      timeout: 60_000,
      interval: 10,
    });
    return stepsOf(this.events.slice(before))[0]?.output ?? '';
  }
}
