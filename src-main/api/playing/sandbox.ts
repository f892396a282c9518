import { quietDay } from '#engine/drills/drill.ts';
import { runSandbox } from '#engine/sandbox.ts';
import type { LiveEvent } from '#shared/events.ts';
import { PERSON } from '#shared/team.ts';
import type { Library } from '../library.ts';
import { PacedEpisode } from './paced-episode.ts';
import { buildEpisode } from './recording.ts';

const DEFAULT_FLEET = 'single-host';

export interface SandboxRequest {
  drill?: string;
  fleet?: string;
  seed: number;
}

export type SandboxStreams = Parameters<typeof runSandbox>[2];

/** Runs shell text as root, recording nothing, and gives its exit status. */
export function runScript(library: Library, request: SandboxRequest, script: string, streams: SandboxStreams): number {
  const drill = request.drill === undefined ? undefined : library.drillOrFile(request.drill, request.seed);
  const fleet = library.fleet(drill?.fleet ?? request.fleet ?? DEFAULT_FLEET);
  return runSandbox({ fleet, drill, seed: request.seed }, script, streams);
}

/** An interactive root shell that records nothing, and the events up to its first prompt. */
export function openShell(library: Library, request: SandboxRequest): { paced: PacedEpisode; events: LiveEvent[] } {
  const drill =
    request.drill === undefined
      ? quietDay(request.fleet ?? DEFAULT_FLEET)
      : library.drillOrFile(request.drill, request.seed);
  const setup = {
    seed: request.seed,
    mode: 'practice',
    attended: true,
    root: true,
    surprise: false,
    player: 'root',
    lineup: { solo: PERSON },
  } as const;
  const episode = buildEpisode(library, drill, setup);
  return { events: episode.drain(), paced: new PacedEpisode(episode, () => {}) };
}
