import { NotSimulated } from '#engine/errors.ts';
import type { Run } from '#engine/kernel/run.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { type Regex, RegexError } from '#engine/text/regex/index.ts';
import { SystemError } from '#engine/world/errno.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import { Nesting } from '../nesting.ts';
import { compileBuiltin } from './builtins.ts';
import { Code, Label, type Thunk } from './code.ts';
import { operatorNamed } from './operators.ts';
import { FieldCell } from './record.ts';
import type { Runtime } from './runtime.ts';
import { type Call, type Expression, type Getline, isPlace, type Place, syntaxError, WHOLE_RECORD } from './syntax.ts';
import { assign, type Cell, Input, scalarIn, type Table, tableIn, UNSET } from './values.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

const CONCATENATION_WORK = 0.3;
const UNSET_THUNK: Thunk = () => UNSET;

/** Turns expressions into closures. The parts that may wait become steps, placed before the step that uses the closure. */
export class ExpressionCompiler {
  readonly runtime: Runtime;
  readonly code = new Code();
  readonly nesting = new Nesting();
  readonly functions = new Map<string, { entry: Label; parameters: string[] }>();
  /** The parameters of the function being compiled, by position. */
  parameters: ReadonlyMap<string, number> | undefined;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  value(expression: Expression): Thunk {
    this.code.count();
    return this.nesting.within(() => this.#compile(expression));
  }

  /** Keeps the order of evaluation: an operand is saved if a later one has steps of its own. */
  inOrder<Item, Result>(items: readonly Item[], compile: (item: Item) => Thunk<Result>): Thunk<Result>[] {
    const compiled = items.map((item) => this.code.aside(() => compile(item)));
    const lastWithSteps = compiled.findLastIndex(({ hasSteps }) => hasSteps);
    return compiled.map(({ result, place }, index) => {
      place();
      return index < lastWithSteps ? this.code.save(result) : result;
    });
  }

  values(expressions: readonly Expression[]): Thunk[] {
    return this.inOrder(expressions, (expression) => this.value(expression));
  }

  text(expression: Expression): Thunk<Bytes> {
    const value = this.value(expression);
    return () => this.runtime.text(value());
  }

  test(expression: Expression): Thunk<boolean> {
    const value = this.value(expression);
    return () => this.runtime.isTrue(value());
  }

  key(subscripts: readonly Expression[]): Thunk<Bytes> {
    const { runtime } = this;
    const parts = this.values(subscripts);
    const [only] = parts;
    if (only && parts.length === 1) return () => runtime.text(only());
    return () =>
      runtime.join(
        parts.map((part) => part()),
        runtime.setting('SUBSEP'),
      );
  }

  table(place: Place): Thunk<Table> {
    const cell = this.nesting.within(() => this.cell(place));
    return () => tableIn(cell());
  }

  cell(place: Place): Thunk<Cell> {
    const { runtime, code } = this;
    code.count();
    if (place.kind === 'field') {
      const index = this.value(place.index);
      return () => new FieldCell(runtime.record, Math.trunc(runtime.number(index())));
    }
    if (place.kind === 'element') {
      const table = this.table(place.array);
      const key = this.key(place.subscripts);
      return () => runtime.element(table(), key());
    }
    const position = this.parameters?.get(place.name);
    if (position !== undefined) return () => code.parameter(position);
    if (place.name === 'FIELDWIDTHS') throw new NotSimulated("gawk's FIELDWIDTHS");
    const global = runtime.global(place.name);
    return () => global;
  }

  /** An argument as a function receives it: an array by reference, anything else by value. */
  argument(expression: Expression): Thunk<Cell> {
    if (!isPlace(expression)) {
      const value = this.value(expression);
      return () => ({ value: value() });
    }
    const cell = this.cell(expression);
    return () => {
      const origin = cell();
      return origin.value === UNSET ? { value: UNSET, origin: origin.origin ?? origin } : { value: origin.value };
    };
  }

  regex(expression: Expression): Thunk<Regex> {
    const { runtime } = this;
    if (expression.kind !== 'regex') {
      const source = this.text(expression);
      return () => runtime.regex(source());
    }
    try {
      runtime.regex(expression.source);
    } catch (error) {
      if (!(error instanceof RegexError)) throw error;
      throw syntaxError(expression.line, `regular expression compile failed (${error.message})\n${expression.source}`);
    }
    return () => runtime.regex(expression.source);
  }

  #compile(expression: Expression): Thunk {
    const { runtime } = this;
    switch (expression.kind) {
      case 'constant':
        return () => expression.value;
      case 'variable':
      case 'field':
      case 'element': {
        const cell = this.cell(expression);
        return () => scalarIn(cell());
      }
      case 'regex':
        return this.#compile({ kind: 'match', negated: false, subject: WHOLE_RECORD, pattern: expression });
      case 'match': {
        const subject = this.text(expression.subject);
        const regex = this.regex(expression.pattern);
        return () => Number(regex().test(subject()) !== expression.negated);
      }
      case 'group': {
        const [only, extra] = expression.items;
        if (!only || extra) throw syntaxError(expression.line, 'syntax error at or near ,');
        return this.value(only);
      }
      case 'unary': {
        const operand = this.value(expression.operand);
        if (expression.operator === '!') return () => Number(!runtime.isTrue(operand()));
        return expression.operator === '-' ? () => -runtime.number(operand()) : () => runtime.number(operand());
      }
      case 'binary': {
        const operator = operatorNamed(expression.operator);
        const [left = UNSET_THUNK, right = UNSET_THUNK] = this.values([expression.left, expression.right]);
        return () => operator(runtime, left(), right());
      }
      case 'in': {
        const key = this.key(expression.subscripts);
        const table = this.table(expression.array);
        return () => Number(table().has(key()));
      }
      case 'concatenation':
        return this.#concatenation(expression.parts);
      case 'conditional':
        return this.#conditional(expression);
      case 'assignment':
        return this.#assignment(expression);
      case 'postfix':
        return this.#postfix(expression);
      case 'getline':
        return this.#getline(expression);
      case 'builtin':
        return compileBuiltin(this, expression);
      case 'call':
        return this.#call(expression);
    }
  }

  /** Joining copies nothing, so `all = all $0` stays cheap however long it grows. */
  #concatenation(expressions: readonly Expression[]): Thunk {
    const { runtime } = this;
    const parts = this.values(expressions);
    return () => {
      runtime.spend(parts.length * CONCATENATION_WORK);
      let text = '';
      for (const part of parts) {
        text += runtime.peekText(part());
        refuseIfTooBig(text.length);
      }
      return text;
    };
  }

  #conditional(expression: Of<'conditional'>): Thunk {
    const { code } = this;
    const test = this.test(expression.test);
    const yes = code.aside(() => this.value(expression.yes));
    const no = code.aside(() => this.value(expression.no));
    if (!yes.hasSteps && !no.hasSteps) return () => (test() ? yes.result() : no.result());
    const result = code.register<ReturnType<Thunk>>();
    const [otherwise, end] = [new Label(), new Label()];
    code.branch(() => (test() ? undefined : otherwise));
    yes.place();
    code.perform(() => result.set(yes.result()));
    code.jump(end);
    code.mark(otherwise);
    no.place();
    code.perform(() => result.set(no.result()));
    code.mark(end);
    return result.get;
  }

  #assignment(expression: Of<'assignment'>): Thunk {
    const operator = operatorNamed(expression.operator);
    const value = this.value(expression.value);
    const cell = this.cell(expression.place);
    return () => {
      const right = value();
      const target = cell();
      const result = operator(this.runtime, scalarIn(target), right);
      target.value = result;
      return result;
    };
  }

  #postfix({ place, step }: Of<'postfix'>): Thunk {
    const cell = this.cell(place);
    return () => {
      const target = cell();
      const before = this.runtime.number(scalarIn(target));
      target.value = before + step;
      return before;
    };
  }

  #getline({ from, into }: Getline): Thunk {
    const { runtime } = this;
    const source = from && { kind: from.kind, name: this.text(from.name) };
    const cell = this.cell(into ?? WHOLE_RECORD);
    return this.code.waitFor(function* (): Run {
      try {
        runtime.spend(2);
        const record = yield* (source ? runtime.channels.reader(source.kind, source.name()) : runtime.input).read();
        if (record === undefined) return 0;
        assign(cell(), new Input(record));
        return 1;
      } catch (error) {
        if (source && error instanceof SystemError) return -1;
        throw error;
      }
    });
  }

  #call({ name, args, line }: Call): Thunk {
    const callee = this.functions.get(name);
    if (!callee) throw syntaxError(line, `function ${name} never defined`);
    if (args.length > callee.parameters.length) throw syntaxError(line, `too many arguments in call to ${name}`);
    const given = this.inOrder(args, (arg) => this.argument(arg));
    return this.code.call(callee.entry, () => {
      this.runtime.spend(callee.parameters.length / 2);
      return callee.parameters.map((_, index) => given[index]?.() ?? { value: UNSET });
    });
  }
}
