import type { Proc } from '#engine/kernel/proc.ts';
import type { Run } from '#engine/kernel/run.ts';
import { PIPE_BYTES } from '#engine/limits.ts';
import { decodeUtf8, encodeUtf8 } from '#engine/text/bytes.ts';
import { Compiler } from './compile.ts';
import { CATCH_WORK } from './control.ts';
import { Failure, Halt } from './errors.ts';
import type { Context, Filter } from './filter.ts';
import { Inputs } from './inputs.ts';
import { type Invocation, USAGE_STATUS } from './invocation.ts';
import { isTrue, type Json, type JsonObject } from './json.ts';
import { JsonError } from './json-reader.ts';
import { toJson } from './json-writer.ts';
import { Parser } from './parse.ts';

const STATUS = { falsy: 1, noResult: 4, badInput: 4, failure: 5 };
const PROGRAM_CHARACTER_WORK = 10;

/** One run of a program over its inputs. */
export class Execution implements Context {
  readonly environment: JsonObject;
  readonly #proc: Proc;
  readonly #invocation: Invocation;
  readonly #inputs: Inputs;
  #unwritten = '';

  constructor(proc: Proc, invocation: Invocation) {
    this.#proc = proc;
    this.#invocation = invocation;
    this.#inputs = new Inputs(proc, invocation.paths, invocation.options);
    this.environment = new Map([...proc.env].map(([name, text]) => [name, decodeUtf8(text)]));
  }

  readonly spend = (work: number): void => this.#proc.spend(work);
  readonly now = (): number => this.#proc.world.now;
  readonly position: Context['position'] = () => this.#inputs.position;

  readonly printError = (text: string): void => {
    this.#flush();
    this.#proc.printError(encodeUtf8(text));
  };

  nextInput(): Json | undefined {
    try {
      return this.#inputs.take();
    } catch (error) {
      throw error instanceof JsonError ? new Failure(error.message) : error;
    }
  }

  /** Throws `CompileError`. */
  *run(): Run {
    const { program, variables, options } = this.#invocation;
    this.spend(program.length * PROGRAM_CHARACTER_WORK);
    const compiler = new Compiler(this, new Map([['ENV', this.environment], ...variables]));
    const filter = compiler.compile(new Parser(program).program());
    // A filter cannot wait, so one that asks for inputs itself gets them all beforehand.
    if (compiler.readsInputs) while (yield* this.#inputs.readMore());
    try {
      const status = options.nullInput ? yield* this.#apply(filter, null) : yield* this.#applyToInputs(filter);
      this.#flush();
      return this.#inputs.incomplete ? USAGE_STATUS : status;
    } catch (error) {
      if (!(error instanceof Halt || error instanceof JsonError)) throw error;
      this.printError(error instanceof Halt ? '' : `parse error: ${error.message}\n`);
      return error instanceof Halt ? error.status : STATUS.badInput;
    }
  }

  /** As in jq 1.6, the last input alone decides the exit status. */
  *#applyToInputs(filter: Filter): Run {
    let status = 0;
    do {
      for (let value = this.#inputs.take(); value !== undefined; value = this.#inputs.take()) {
        status = yield* this.#apply(filter, value);
      }
      this.#flush();
    } while (yield* this.#inputs.readMore());
    return status;
  }

  *#apply(filter: Filter, input: Json): Run {
    let status = STATUS.noResult;
    try {
      this.spend(2);
      for (const { value } of filter({ value: input }, { bindings: undefined, depth: 0 })) {
        status = isTrue(value) ? 0 : STATUS.falsy;
        this.#print(value);
        if (this.#unwritten.length < PIPE_BYTES && !this.#proc.shouldPause) continue;
        this.#flush();
        yield* this.#proc.pause();
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#report(error);
      return STATUS.failure;
    }
    return this.#invocation.options.exitStatus ? status : 0;
  }

  #print(value: Json): void {
    const { options, style } = this.#invocation;
    const isRaw = typeof value === 'string' && (options.rawOutput || options.join) && !options.ascii;
    this.spend(1);
    this.#unwritten += (isRaw ? value : toJson(this.spend, value, style)) + (options.join ? '' : '\n');
  }

  #flush(): void {
    const text = this.#unwritten;
    this.#unwritten = '';
    this.#proc.print(encodeUtf8(text));
  }

  #report({ value }: Failure): void {
    this.spend(CATCH_WORK);
    const { file, line } = this.#inputs.position;
    const reason = typeof value === 'string' ? `: ${value}` : ` (not a string): ${toJson(this.spend, value)}`;
    this.printError(`jq: error (at ${file === null ? '<unknown>' : `${file}:${line}`})${reason}\n`);
  }
}
