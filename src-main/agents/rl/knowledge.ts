import type { Frame, ServiceHealth } from '#shared/panels.ts';
import type { Observation } from '../agent.ts';
import { Notebook, type Sighting } from '../evidence/notebook.ts';
import { failingServices, fullMounts } from '../evidence/panels.ts';

/** What a seat has seen so far. It keeps neither the title nor the story, so that no policy can learn drills by name. */
export class Knowledge {
  readonly notebook = new Notebook();
  /** The panels when it first looked. */
  readonly atPage: Frame;
  readonly components: readonly string[];
  readonly pagedAt: number;
  readonly isAsked: boolean;
  frame: Frame;
  host: string;
  /** Unhealthy services, the likeliest culprit first. */
  suspects: ServiceHealth[] = [];
  /** The likeliest culprit at the page, which is still known after it has recovered. */
  origin: ServiceHealth | undefined;

  constructor({ frame, briefing, prompt }: Observation) {
    this.atPage = frame;
    this.frame = frame;
    this.host = prompt.host;
    this.components = briefing.components;
    this.pagedAt = briefing.pagedAt;
    this.isAsked = briefing.question !== null;
  }

  /** Call it once with every observation, the first included. */
  read(observation: Observation): void {
    this.notebook.read(observation);
    this.frame = observation.frame;
    this.host = observation.prompt.host;
    this.suspects = this.#ranked(this.frame);
    this.origin = this.#ranked(this.atPage)[0];
  }

  /** The largest file that `du` last showed, unless it has been emptied or removed. */
  get bigFile(): { path: string; isOnFullMount: boolean } | undefined {
    const { step } = this.notebook.known('usage').at(-1) ?? {};
    const path = this.notebook.bigFiles().find((file) => file.step === step)?.path;
    if (!path || this.notebook.lastRun(new RegExp(`(?:rm|truncate) .*${path.replace(/\W/g, '\\$&')}$`)))
      return undefined;
    return { path, isOnFullMount: fullMounts(this.frame).some((mount) => path.startsWith(mount.path)) };
  }

  /** The process with the most memory in the latest listing. */
  get hog(): Sighting<'process'> | undefined {
    const seen = this.notebook.known('process');
    return seen.filter(({ step }) => step === seen.at(-1)?.step).sort((a, b) => b.memory - a.memory)[0];
  }

  /** A service that says that the trouble is its own comes before those that are only deep in the map. */
  #ranked(frame: Frame): ServiceHealth[] {
    const owning = this.notebook.known('health').filter(({ status }) => status === 'unhealthy' || status === 'crashed');
    const owns = ({ name }: ServiceHealth): number => Number(owning.some(({ service }) => service === name));
    return failingServices(frame).sort((a, b) => owns(b) - owns(a));
  }
}
