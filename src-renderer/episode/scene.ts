import type { EventOf, GuideStep, LiveEvent } from '#shared/events.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import type { Seat } from '#shared/team.ts';
import type { Input, Prompt, TerminalId } from '#shared/terminal.ts';

type EditorPrompt = Extract<Prompt, { kind: 'editor' }>;

/** A file that is open in `vi` or `nano`. */
export interface OpenFile extends Omit<EditorPrompt, 'kind' | 'text'> {
  /** Counts the editors opened in the episode, which tells two visits to one file apart. */
  visit: number;
  opened: string;
  /** What the file is known to hold. */
  written: string;
  /** The last text handed over for saving, whether or not that worked. */
  submitted: string;
  /** The request that the engine has yet to answer. */
  pending: 'save' | 'quit' | null;
}

export interface Tab {
  id: TerminalId;
  seat: Seat;
  host: string;
  file: OpenFile | null;
  /** A file whose editor was told to quit. It comes back if its last save fails. */
  closingFile: OpenFile | null;
}

/** What the screen shows at one moment of an episode, apart from the text in its terminals. */
export interface Scene {
  at: number;
  frames: EventOf<'frame'>[];
  timeline: EventOf<'timeline'>[];
  steps: EventOf<'step'>[];
  handovers: EventOf<'delegation'>[];
  chat: EventOf<'chat'>[];
  /** The seat of a team whose turn it is. */
  floor: Seat;
  progress: number;
  guide: GuideStep | null;
  tabs: Tab[];
  /** The terminal that was last typed into. */
  lastUsed: TerminalId;
  highestTerminal: TerminalId;
  editorVisits: number;
  scorecard: Scorecard | null;
}

export const OPENING_SCENE: Scene = {
  at: 0,
  frames: [],
  timeline: [],
  steps: [],
  handovers: [],
  chat: [],
  floor: 'orchestrator',
  progress: 0,
  guide: null,
  tabs: [],
  lastUsed: 1,
  highestTerminal: 1,
  editorVisits: 0,
  scorecard: null,
};

function fileAfter(scene: Scene, file: OpenFile | null, { kind: _, text, ...status }: EditorPrompt): OpenFile {
  const stillOpen = file?.path === status.path && (file.pending !== 'quit' || status.failed);
  if (file && stillOpen) {
    const saved = file.pending !== null && !status.failed;
    return { ...file, ...status, written: saved ? file.submitted : file.written, pending: null };
  }
  scene.editorVisits += 1;
  return { ...status, visit: scene.editorVisits, opened: text, written: text, submitted: text, pending: null };
}

function foldPrompt(scene: Scene, { terminal: id, seat, host, prompt }: EventOf<'prompt'>): void {
  const others = scene.tabs.filter((tab) => tab.id !== id);
  const before = scene.tabs.find((tab) => tab.id === id);
  const file = before?.file ?? before?.closingFile ?? null;
  const tab: Tab = { id, seat, host, file: null, closingFile: null };
  if (prompt.kind === 'editor') tab.file = fileAfter(scene, file, prompt);
  else if (prompt.kind === 'busy' && file?.pending === 'save') tab.file = file;
  else if (prompt.kind === 'busy' && file?.pending === 'quit') tab.closingFile = file;
  scene.tabs = prompt.kind === 'closed' ? others : [...others, tab].sort((a, b) => a.id - b.id);
  scene.highestTerminal = Math.max(scene.highestTerminal, id);
}

function foldInput(scene: Scene, input: Input): void {
  if (!('terminal' in input) || input.kind === 'resize' || input.kind === 'close') return;
  scene.lastUsed = input.terminal;
  if (input.kind !== 'edit') return;
  scene.tabs = scene.tabs.map((tab) => {
    if (tab.id !== input.terminal || !tab.file) return tab;
    const submitted = input.text ?? tab.file.submitted;
    return { ...tab, file: { ...tab.file, submitted, pending: input.quit ? 'quit' : 'save' } };
  });
}

/** The scene after some more events. Play, resume and replay all go through here. `before` is left as it was. */
export function advance(before: Scene, events: readonly LiveEvent[]): Scene {
  const scene = { ...before };
  for (const event of events) {
    scene.at = Math.max(scene.at, event.at);
    if (event.type === 'prompt') foldPrompt(scene, event);
    else if (event.type === 'input') foldInput(scene, event.input);
    else if (event.type === 'delegation') scene.floor = event.to;
    else if (event.type === 'progress') scene.progress = event.share;
    else if (event.type === 'chat') scene.chat = [...scene.chat, event];
    else if (event.type === 'guide') scene.guide = event.guide;
    else if (event.type === 'end') scene.scorecard = event.scorecard;
  }
  const frames = events.filter((event) => event.type === 'frame');
  const timeline = events.filter((event) => event.type === 'timeline');
  const steps = events.filter((event) => event.type === 'step');
  const handovers = events.filter((event) => event.type === 'delegation');
  if (steps.length > 0) scene.steps = before.steps.concat(steps);
  if (handovers.length > 0) scene.handovers = before.handovers.concat(handovers);
  if (frames.length > 0) scene.frames = before.frames.concat(frames);
  // A change is announced when its step ends, which may be after the recovery that it caused.
  if (timeline.length > 0) scene.timeline = before.timeline.concat(timeline).sort((a, b) => a.at - b.at);
  return scene;
}

/** The wanted tab, or the last one if that has closed. */
export function shownTab({ tabs }: Pick<Scene, 'tabs'>, wanted: TerminalId): Tab | undefined {
  return tabs.find((tab) => tab.id === wanted) ?? tabs.at(-1);
}
