import { LimitError } from '#engine/errors.ts';
import type { Run } from '#engine/kernel/run.ts';
import { AWK_CALL_DEPTH } from '#engine/limits.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import type { Runtime } from './runtime.ts';
import { type Cell, UNSET, type Value } from './values.ts';

const STEP_WORK = 0.3;
const NODE_WORK = 0.15;
const CALL_WORK = 2;
const WORK_BETWEEN_PAUSES = 2000;

/** Compiled code that gives a result at once. Whatever may wait or call a function is a step of its own instead. */
export type Thunk<Result = Value> = () => Result;

export class Label {
  at = 0;
}

interface Step {
  work: number;
  /** Gives a label to jump to, or something to wait for. */
  act(): Label | Run<Label | undefined> | undefined;
}

type Fragment = (Step | Label)[];

interface Frame {
  parameters: Cell[];
  /** Results that one step leaves for a later one. */
  saved: Map<object, unknown>;
  /** Receives the function's result, in the caller's frame. */
  result: Register<Value> | undefined;
  returnTo: Label;
}

export interface Register<Content> {
  get: Thunk<Content>;
  set(content: Content): void;
}

/**
 * A program as a flat list of closures with jumps. One loop runs it, so it can pause between any two steps, and awk's
 * recursion does not use the real stack.
 */
export class Code {
  /** Just past the last step. */
  readonly end = new Label();
  #fragment: Fragment = [];
  #unpaidNodes = 0;
  #frame: Frame = { parameters: [], saved: new Map(), result: undefined, returnTo: this.end };
  readonly #callers: Frame[] = [];

  /** Adds one node of syntax to the price of the next step. */
  count(): void {
    this.#unpaidNodes++;
  }

  branch(act: Step['act']): void {
    this.#fragment.push({ work: STEP_WORK + this.#unpaidNodes * NODE_WORK, act });
    this.#unpaidNodes = 0;
  }

  perform(act: () => unknown): void {
    this.branch(() => {
      act();
      return undefined;
    });
  }

  jump(label: Label): void {
    this.branch(() => label);
  }

  mark(label = new Label()): Label {
    this.#fragment.push(label);
    return label;
  }

  /** Compiles something without placing its steps yet. */
  aside<Result>(compile: () => Result): { result: Result; hasSteps: boolean; place(): void } {
    const outer = this.#fragment;
    const inner: Fragment = [];
    this.#fragment = inner;
    const result = compile();
    this.#fragment = outer;
    const place = (): void => {
      for (const item of inner) this.#fragment.push(item);
    };
    return { result, hasSteps: inner.length > 0, place };
  }

  /** Storage that each call of a function has to itself. It must be set before it is read. */
  register<Content>(): Register<Content> {
    const register: Register<Content> = {
      get: () => this.#frame.saved.get(register) as Content,
      set: (content) => void this.#frame.saved.set(register, content),
    };
    return register;
  }

  /** Evaluates `thunk` here, for use after later steps. */
  save<Content>(thunk: Thunk<Content>): Thunk<Content> {
    const register = this.register<Content>();
    this.perform(() => register.set(thunk()));
    return register.get;
  }

  waitFor(start: () => Run<number | Bytes>): Thunk {
    const register = this.register<Value>();
    this.branch(function* () {
      register.set(yield* start());
      return undefined;
    });
    return register.get;
  }

  parameter(index: number): Cell {
    return this.#frame.parameters[index] ?? { value: UNSET };
  }

  call(entry: Label, parameters: Thunk<Cell[]>): Thunk {
    const result = this.register<Value>();
    const returnTo = new Label();
    this.#unpaidNodes += CALL_WORK / NODE_WORK;
    this.branch(() => {
      if (this.#callers.length >= AWK_CALL_DEPTH) {
        throw new LimitError(`functions call each other more than ${AWK_CALL_DEPTH} deep (the call depth limit)`);
      }
      const frame = { parameters: parameters(), saved: new Map(), result, returnTo };
      this.#callers.push(this.#frame);
      this.#frame = frame;
      return entry;
    });
    this.mark(returnTo);
    return result.get;
  }

  return(value: Thunk): void {
    this.branch(() => {
      const returned = value();
      const { result, returnTo } = this.#frame;
      this.#frame = this.#callers.pop() ?? this.#frame;
      result?.set(returned);
      return returnTo;
    });
  }

  /** Leaves every function that is running, as `next` and `exit` do. */
  escape(target: Thunk<Label>): void {
    this.branch(() => {
      this.#frame = this.#callers[0] ?? this.#frame;
      if (this.#callers.length > 0) this.#callers.length = 0;
      return target();
    });
  }

  *run(runtime: Runtime): Run<void> {
    const steps = this.#link();
    let next = 0;
    let untilPause = WORK_BETWEEN_PAUSES;
    for (let step = steps[next++]; step; step = steps[next++]) {
      runtime.spend(step.work);
      const outcome = step.act();
      const label = outcome === undefined || outcome instanceof Label ? outcome : yield* outcome;
      if (label) next = label.at;
      untilPause -= step.work;
      if (untilPause > 0) continue;
      untilPause = WORK_BETWEEN_PAUSES;
      yield* runtime.channels.pause();
    }
  }

  #link(): Step[] {
    const steps: Step[] = [];
    for (const item of [...this.#fragment, this.end]) {
      if (item instanceof Label) item.at = steps.length;
      else steps.push(item);
    }
    return steps;
  }
}
