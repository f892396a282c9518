import type { Run } from '#engine/kernel/run.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { type Code, Label, type Thunk } from './code.ts';
import { ExpressionCompiler } from './compile-expression.ts';
import { formatValues } from './format.ts';
import { keysInOrder } from './ordering.ts';
import type { Runtime } from './runtime.ts';
import {
  type Expression,
  type Loop,
  type Print,
  type Program,
  type Rule,
  type Statement,
  type Switch,
  syntaxError,
} from './syntax.ts';
import { assign, Input, UNSET, type Value } from './values.ts';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** Where `break` and `continue` go. */
interface Exits {
  break?: Label;
  continue?: Label;
}

/** Lays a program out as BEGIN, the loop over records, END, and then the functions. */
class ProgramCompiler {
  readonly #runtime: Runtime;
  readonly #expressions: ExpressionCompiler;
  readonly #code: Code;
  readonly #nextRecord = new Label();
  readonly #endRules = new Label();
  #compilingRules = false;
  #runningEndRules = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#expressions = new ExpressionCompiler(runtime);
    this.#code = this.#expressions.code;
  }

  compile({ begin, rules, end, functions }: Program): Code {
    const code = this.#code;
    const bodies = [...functions].map(([name, { parameters, body }]) => ({
      name,
      parameters,
      body,
      entry: new Label(),
    }));
    for (const callee of bodies) this.#expressions.functions.set(callee.name, callee);
    this.#statement({ kind: 'block', body: begin }, {});
    code.mark(this.#nextRecord);
    if (rules.length + end.length > 0) this.#recordLoop(rules);
    code.mark(this.#endRules);
    code.perform(() => {
      this.#runningEndRules = true;
    });
    this.#statement({ kind: 'block', body: end }, {});
    code.jump(code.end);
    for (const { entry, parameters, body } of bodies) {
      this.#expressions.parameters = new Map(parameters.map((name, index) => [name, index]));
      code.mark(entry);
      this.#statement(body, {});
      code.return(() => UNSET);
    }
    return code;
  }

  #recordLoop(rules: readonly Rule[]): void {
    const { input, record } = this.#runtime;
    const accept = (text: Bytes | undefined): Label | undefined => {
      if (text === undefined) return this.#endRules;
      record.text = text;
      return undefined;
    };
    function* waitForRecord(): Run<Label | undefined> {
      return accept(yield* input.read());
    }
    this.#code.branch(() => {
      const text = input.buffered();
      return text === undefined ? waitForRecord() : accept(text);
    });
    this.#compilingRules = true;
    for (const rule of rules) this.#rule(rule);
    this.#compilingRules = false;
    this.#code.jump(this.#nextRecord);
  }

  #rule({ pattern, until, action }: Rule): void {
    const [matched, skipped] = [new Label(), new Label()];
    let inRange = false;
    if (until) this.#code.branch(() => (inRange ? matched : undefined));
    if (pattern) this.#jumpUnless(pattern, skipped);
    this.#code.mark(matched);
    if (until) {
      const ends = this.#expressions.test(until);
      this.#code.perform(() => {
        inRange = !ends();
      });
    }
    this.#statement(action, {});
    this.#code.mark(skipped);
  }

  #jumpUnless(condition: Expression, label: Label): void {
    const test = this.#expressions.test(condition);
    this.#code.branch(() => (test() ? undefined : label));
  }

  #statement(statement: Statement, exits: Exits): void {
    const code = this.#code;
    switch (statement.kind) {
      case 'block':
        for (const inner of statement.body) this.#statement(inner, exits);
        break;
      case 'expression':
        code.perform(this.#expressions.value(statement.expression));
        break;
      case 'print':
      case 'printf':
        this.#print(statement);
        break;
      case 'if':
        this.#if(statement, exits);
        break;
      case 'loop':
        this.#loop(statement);
        break;
      case 'each':
        this.#each(statement);
        break;
      case 'switch':
        this.#switch(statement, exits);
        break;
      case 'delete':
        this.#delete(statement);
        break;
      case 'exit':
        this.#exit(statement.value);
        break;
      case 'return':
        if (!this.#expressions.parameters) throw syntaxError(statement.line, 'return outside function body');
        code.return(statement.value ? this.#expressions.value(statement.value) : () => UNSET);
        break;
      case 'next':
      case 'nextfile':
        if (!this.#compilingRules && !this.#expressions.parameters) {
          throw syntaxError(statement.line, `improper use of ${statement.kind}`);
        }
        if (statement.kind === 'nextfile') code.perform(() => this.#runtime.input.leaveFile());
        code.escape(() => (this.#runningEndRules ? code.end : this.#nextRecord));
        break;
      default: {
        const target = exits[statement.kind];
        if (!target) throw syntaxError(statement.line, `${statement.kind} statement outside of loop`);
        code.jump(target);
      }
    }
  }

  #if({ test, yes, no }: Of<'if'>, exits: Exits): void {
    const [otherwise, end] = [new Label(), new Label()];
    this.#jumpUnless(test, otherwise);
    this.#statement(yes, exits);
    if (no) this.#code.jump(end);
    this.#code.mark(otherwise);
    if (no) this.#statement(no, exits);
    this.#code.mark(end);
  }

  #loop({ test, step, body, testsLast }: Loop): void {
    const exits = { break: new Label(), continue: new Label() };
    const top = this.#code.mark();
    if (test && !testsLast) this.#jumpUnless(test, exits.break);
    this.#statement(body, exits);
    this.#code.mark(exits.continue);
    if (step) this.#statement(step, {});
    if (test && testsLast) this.#jumpUnless(test, exits.break);
    this.#code.jump(top);
    this.#code.mark(exits.break);
  }

  #each({ key, array, body }: Of<'each'>): void {
    const table = this.#expressions.table(array);
    const remaining = this.#code.save(() => keysInOrder(this.#runtime, table()).reverse());
    const exits = { break: new Label(), continue: this.#code.mark() };
    const cell = this.#expressions.cell(key);
    this.#code.branch(() => {
      const next = remaining().pop();
      if (next === undefined) return exits.break;
      assign(cell(), new Input(next));
      return undefined;
    });
    this.#statement(body, exits);
    this.#code.jump(exits.continue);
    this.#code.mark(exits.break);
  }

  #switch({ subject, cases }: Switch, exits: Exits): void {
    const value = this.#code.save(this.#expressions.value(subject));
    const end = new Label();
    const arms = cases.map((arm) => ({ ...arm, entry: new Label() }));
    for (const { label, entry } of arms) {
      const selects = label && this.#caseTest(label);
      if (selects) this.#code.branch(() => (selects(value()) ? entry : undefined));
    }
    this.#code.jump(arms.find(({ label }) => !label)?.entry ?? end);
    for (const { entry, body } of arms) {
      this.#code.mark(entry);
      this.#statement(body, { ...exits, break: end });
    }
    this.#code.mark(end);
  }

  #caseTest(label: Expression): (subject: Value) => boolean {
    if (label.kind === 'regex') {
      const regex = this.#expressions.regex(label);
      return (subject) => regex().test(this.#runtime.text(subject));
    }
    const value = this.#expressions.value(label);
    return (subject) => this.#runtime.compare(subject, value()) === 0;
  }

  #delete({ place }: Of<'delete'>): void {
    const table = this.#expressions.table(place.kind === 'element' ? place.array : place);
    const key = place.kind === 'element' ? this.#expressions.key(place.subscripts) : undefined;
    this.#code.perform(() => (key ? table().delete(key()) : table().clear()));
  }

  #exit(expression: Expression | undefined): void {
    if (expression) {
      const status = this.#expressions.value(expression);
      this.#code.perform(() => {
        this.#runtime.status = this.#runtime.number(status()) & 0xff;
      });
    }
    this.#code.escape(() => (this.#runningEndRules ? this.#code.end : this.#endRules));
  }

  #print({ kind, args, to }: Print): void {
    const { channels } = this.#runtime;
    const text = this.#printed(kind, this.#expressions.values(args));
    if (!to) {
      this.#code.perform(() => channels.print(text()));
      return;
    }
    const name = this.#expressions.text(to.name);
    this.#code.perform(() => channels.write(to.operator, name(), text()));
  }

  #printed(kind: Print['kind'], args: readonly Thunk[]): Thunk<Bytes> {
    const runtime = this.#runtime;
    return () => {
      const values = args.length > 0 ? args.map((arg) => arg()) : [runtime.record.text];
      if (kind === 'printf') return formatValues(runtime, runtime.text(values.shift() ?? ''), values);
      return runtime.join(values, runtime.setting('OFS'), 'OFMT') + runtime.setting('ORS');
    };
  }
}

export const compileProgram = (runtime: Runtime, program: Program): Code =>
  new ProgramCompiler(runtime).compile(program);
