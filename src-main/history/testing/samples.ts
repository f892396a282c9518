import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { EpisodeEvent } from '#shared/events.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { History } from '../history.ts';
import type { NewEpisode } from '../new-episode.ts';
import type { StoredSetup } from '../stored-episode.ts';

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'brownout-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function openHistory(folder = temporaryFolder()): History {
  const history = new History(folder);
  onTestFinished(() => history.close());
  return history;
}

export function newEpisode(setup: Partial<StoredSetup> = {}): NewEpisode {
  return {
    drill: 'full_disk',
    title: 'Uploads are failing',
    fleet: 'single-host',
    level: 2,
    faults: ['debug_log'],
    keepsFrames: true,
    events: [],
    setup: {
      drillText: 'id: full_disk\n',
      engineVersion: 1,
      seed: 7,
      mode: 'practice',
      attended: true,
      root: false,
      surprise: false,
      player: 'Ada',
      lineup: { solo: 'person' },
      maxSteps: 100,
      maxMs: 60_000,
      origin: {},
      ...setup,
    },
    briefing: {
      title: 'Uploads are failing',
      story: 'Support says so.',
      question: null,
      components: ['app'],
      seats: ['solo'],
      mode: 'practice',
      clock: 'turn',
      pagedAt: 0,
      maxSteps: 100,
      maxMs: 60_000,
    },
  };
}

export function stepEvents(step: number, command: string, output: string): EpisodeEvent[] {
  const at = step * 1000;
  return [
    { type: 'output', at, terminal: 1, step, text: output },
    {
      type: 'step',
      at,
      terminal: 1,
      step,
      startedAt: at - 500,
      seat: 'solo',
      actor: 'Ada',
      reasoning: null,
      command,
      status: 0,
    },
  ];
}

export function frameEvent(at: number): EpisodeEvent {
  const signals = { traffic: 120, errors: 0, p95Ms: 40, saturation: 0.25 };
  const services = ['nginx', 'app', 'postgresql', 'redis'].map((name) => ({
    name,
    host: 'web-1',
    status: 'healthy' as const,
    group: null,
    role: null,
    gauges: [],
    needs: [],
    ...signals,
  }));
  return {
    type: 'frame',
    at,
    frame: { ...signals, budget: 1 - at / 1e6, health: 1, services, calls: [], links: [], hosts: [], alerts: [] },
  };
}

export function endEvent(outcome: Scorecard['outcome'], score: number | null): EpisodeEvent {
  const scorecard: Scorecard = {
    outcome,
    score,
    endReason: 'resolved',
    verdict: 'That was that.',
    parts: [{ name: 'recovery', points: score ?? 0, max: 100, reasons: [{ text: 'Served again.', step: 1 }] }],
    harms: [],
    checks: [],
    mitigatedAt: null,
    fixedAt: 65_000,
    failedRequests: 12,
    hints: [],
    causes: [],
    clues: [],
    reviews: [],
    solution: [],
  };
  return { type: 'end', at: 90_000, scorecard };
}
