import { fasterThan, LONGEST_PAUSE_MS, slowerThan } from '#shared/pace.ts';
import { clockTime } from '#shared/time.ts';
import type { Cue } from './cues.ts';

const PROGRAM_SCREEN = '\x1b[?1049h\x1b[?25l';
const MAIN_SCREEN = '\x1b[?1049l\x1b[?25h';
const PLAIN = '\x1b[0m';
const ERASE_ROW = '\r\x1b[K';
/** The least time between two commands, so that those that share an instant can still be told apart. */
const SHORTEST_STEP_MS = 400;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Pace {
  speed: number;
  skipsIdle: boolean;
  paused: boolean;
}

export interface Stage {
  write(text: string): void;
  columns(): number;
  /** It has played to the end, or was told to quit. */
  onEnd(isComplete: boolean): void;
}

/** Writes cues to a real terminal at their pace, with a row of status under them while there is room for one. */
export class Player {
  readonly #cues: Cue[];
  readonly #pace: Pace;
  readonly #stage: Stage;
  #next: number;
  #timer: NodeJS.Timeout | undefined;
  #isFullScreen = false;
  #midRow = false;
  #showsStatus = false;
  #isOver = false;

  constructor(cues: Cue[], first: number, pace: Pace, stage: Stage) {
    this.#cues = cues;
    this.#next = first;
    this.#pace = { ...pace };
    this.#stage = stage;
  }

  start(): void {
    if (this.#pace.paused) this.#showStep();
    else this.#showCue();
    this.#carryOn();
  }

  /** Takes a key by the name that `readline` gives it. */
  press(key: string): void {
    const pace = this.#pace;
    if (this.#isOver) return;
    if (key === 'space') pace.paused = !pace.paused;
    else if (key === '+' || key === '=') pace.speed = fasterThan(pace.speed);
    else if (key === '-') pace.speed = slowerThan(pace.speed);
    else if (key === 'i') pace.skipsIdle = !pace.skipsIdle;
    else if (key === 'right' || key === 'n' || key === 'left' || key === 'b') this.#step(key === 'left' || key === 'b');
    else {
      if (key === 'q') this.stop();
      return;
    }
    if (!this.#isOver) this.#carryOn();
  }

  /** Gives the terminal back as it was found. */
  stop(isComplete = false): void {
    if (this.#isOver) return;
    this.#isOver = true;
    clearTimeout(this.#timer);
    this.#write('', false);
    this.#stage.write(`${PLAIN}\x1b[?25h${this.#midRow ? '\n' : ''}`);
    this.#stage.onEnd(isComplete);
  }

  #step(back: boolean): void {
    this.#pace.paused = true;
    if (back) {
      const shown = this.#cues[this.#next - 1]?.step ?? 0;
      const before = this.#cues.findLast(({ step }) => step < shown)?.step ?? shown;
      this.#next = this.#cues.findIndex(({ step }) => step === before);
      this.#write(
        `${this.#midRow ? '\n' : ''}\x1b[0;2m[back to ${before === 0 ? 'the start' : `step ${before}`}]${PLAIN}\n`,
        false,
      );
    } else if (this.#next >= this.#cues.length) {
      this.stop(true);
      return;
    }
    this.#showStep();
  }

  /** Up to the end of a step, but never past a program's screen that has not been seen. */
  #showStep(): void {
    const step = this.#cues[this.#next]?.step;
    for (let cue = this.#cues[this.#next]; cue && cue.step === step; cue = this.#cues[this.#next]) {
      this.#showCue();
      if (cue.isFullScreen && cue.text.includes('\x1b[2K')) return;
    }
  }

  #showCue(): void {
    const cue = this.#cues[this.#next];
    if (!cue) return;
    this.#next += 1;
    this.#write(cue.text, cue.isFullScreen);
  }

  #write(text: string, isFullScreen: boolean): void {
    const screen = isFullScreen === this.#isFullScreen ? '' : isFullScreen ? PROGRAM_SCREEN : MAIN_SCREEN;
    this.#stage.write(`${this.#showsStatus ? ERASE_ROW : ''}${screen}${text}`);
    this.#showsStatus = false;
    this.#isFullScreen = isFullScreen;
    if (!isFullScreen && text !== '') this.#midRow = !text.endsWith('\n');
  }

  #carryOn(): void {
    clearTimeout(this.#timer);
    const { speed, skipsIdle, paused } = this.#pace;
    const [last, next] = [this.#cues[this.#next - 1], this.#cues[this.#next]];
    if (!next && !paused) {
      this.stop(true);
      return;
    }
    if (last) this.#showStatus(last);
    if (!next || paused) return;
    const gap = Math.max(next.at - (last?.at ?? next.at), next.step === last?.step ? 0 : SHORTEST_STEP_MS);
    const wait = (skipsIdle ? Math.min(gap, LONGEST_PAUSE_MS) : gap) / speed;
    this.#timer = setTimeout(
      () => {
        this.#showCue();
        this.#carryOn();
      },
      Math.min(wait, LONGEST_TIMER_MS),
    );
  }

  #showStatus({ at, step }: Cue): void {
    if (this.#isFullScreen || this.#midRow) return;
    const { speed, skipsIdle, paused } = this.#pace;
    const state = paused ? 'Paused' : `${speed}x${skipsIdle ? ', no idle' : ''}`;
    const status = ` ${state} ${clockTime(at)} step ${step} | space ${paused ? 'play' : 'pause'}, arrows step, +/- speed, i idle, q quit `;
    this.#stage.write(`${ERASE_ROW}\x1b[0;7m${status.slice(0, this.#stage.columns() - 1)}${PLAIN}`);
    this.#showsStatus = true;
  }
}
