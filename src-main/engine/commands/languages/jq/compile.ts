import { Nesting } from '../nesting.ts';
import { compileAssignment } from './assignment.ts';
import { compileBinding, compileFold } from './bindings.ts';
import { compileAlternative, compileBreak, compileLabel, compileTry } from './control.ts';
import { CompileError, described, fail, reject } from './errors.ts';
import { type Context, childOf, childrenOf, collect, type Filter, flatMap, one, resultsOf } from './filter.ts';
import { type Callee, compileCall, compileDefinition } from './functions.ts';
import { isContainer, isTrue, type Json, type JsonObject, type Spend } from './json.ts';
import { Names, type Slot } from './names.ts';
import { joinStrings, operatorNamed } from './operators.ts';
import { index, tryIndex } from './paths.ts';
import type { Node, NodeOf } from './syntax.ts';

const NODE_WORK = 0.5;

function pairUp(parts: readonly Json[]): JsonObject {
  const object: JsonObject = new Map();
  for (let at = 0; at < parts.length; at += 2) {
    const key = parts[at] ?? null;
    if (typeof key !== 'string') fail(`Cannot use ${described(key)} as object key`);
    object.set(key, parts[at + 1] ?? null);
  }
  return object;
}

/** Turns syntax into filters, and finds what each name means. */
export class Compiler {
  readonly context: Context;
  readonly spend: Spend;
  readonly variables = new Names<Slot<Json>>();
  readonly labels = new Names<Slot<object>>();
  readonly functions = new Names<Callee>();
  /** Whether the program calls `input` or `inputs`. */
  readsInputs = false;
  /** How deep the node being compiled lies in its function. */
  depth = 0;
  readonly #nesting = new Nesting();
  readonly #constants: JsonObject;

  constructor(context: Context, constants: JsonObject) {
    this.context = context;
    this.spend = context.spend;
    this.#constants = constants;
  }

  compile(node: Node): Filter {
    const { spend } = this;
    spend(5);
    this.depth++;
    const filter = this.#nesting.within(() => this.#translate(node));
    this.depth--;
    return (input, scope) => {
      spend(NODE_WORK);
      return filter(input, scope);
    };
  }

  #translate(node: Node): Filter {
    const { spend } = this;
    switch (node.kind) {
      case 'identity':
        return (input) => [input];
      case 'literal':
        return () => one(node.value);
      case 'variable':
        return this.#variable(node);
      case 'index':
        return this.#index(node);
      case 'iterate':
        return this.#then(node.target, (item) =>
          node.optional && !isContainer(item.value) ? [] : childrenOf(spend, item),
        );
      case 'pipe':
        return this.#then(node.left, this.compile(node.right));
      case 'negate':
        return this.#then(node.body, ({ value }) =>
          one(typeof value === 'number' ? -value : reject(value, 'cannot be negated')),
        );
      case 'comma': {
        const parts = node.parts.map((part) => this.compile(part));
        return (input, scope) => flatMap(spend, parts, (part) => part(input, scope));
      }
      case 'array': {
        const body = this.compile(node.body);
        return ({ value }, scope) => one(collect(spend, body({ value }, scope)));
      }
      case 'object':
        return this.#combine(node.parts, pairUp);
      case 'string':
        return this.#combine(node.parts.toReversed(), (parts) => joinStrings(spend, parts.reverse(), ''));
      case 'binary':
        return this.#binary(node);
      case 'if':
        return this.#if(node);
      case 'alternative':
        return compileAlternative(this, node);
      case 'try':
        return compileTry(this, node);
      case 'label':
        return compileLabel(this, node);
      case 'break':
        return compileBreak(this, node);
      case 'assign':
        return compileAssignment(this, node);
      case 'bind':
        return compileBinding(this, node);
      case 'reduce':
      case 'foreach':
        return compileFold(this, node);
      case 'define':
        return compileDefinition(this, node);
      case 'call':
        return compileCall(this, node);
    }
  }

  #then(node: Node, next: Filter): Filter {
    const first = this.compile(node);
    return (input, scope) => flatMap(this.spend, first(input, scope), (item) => next(item, scope));
  }

  #combine(nodes: readonly Node[], build: (parts: Json[]) => Json): Filter {
    const { spend } = this;
    const filters = nodes.map((node) => this.compile(node));
    return (input, scope) => flatMap(spend, resultsOf(spend, filters, input, scope), (parts) => one(build(parts)));
  }

  #variable({ name, at }: NodeOf<'variable' | 'break'>): Filter {
    const slot = this.variables.get(name);
    if (slot) return (_, scope) => one(slot.read(this.spend, scope));
    const constant = this.#constants.get(name);
    if (constant === undefined) throw new CompileError(`$${name} is not defined`, at);
    return () => one(constant);
  }

  #index(node: NodeOf<'index'>): Filter {
    const { spend } = this;
    const lookUp = node.optional ? tryIndex : index;
    const target = this.compile(node.target);
    const keys = this.compile(node.key);
    return (input, scope) =>
      flatMap(spend, keys({ value: input.value }, scope), ({ value: key }) =>
        flatMap(spend, target(input, scope), (item) => {
          const found = lookUp(spend, item.value, key);
          return found === undefined ? [] : [childOf(item, key, found)];
        }),
      );
  }

  #binary(node: NodeOf<'binary' | 'assign'>): Filter {
    const { spend } = this;
    const operator = operatorNamed(node.operator);
    const [left, right] = [this.compile(node.left), this.compile(node.right)];
    return ({ value }, scope) =>
      flatMap(spend, right({ value }, scope), (b) =>
        flatMap(spend, left({ value }, scope), (a) => one(operator(spend, a.value, b.value))),
      );
  }

  #if(node: NodeOf<'if'>): Filter {
    const [test, yes, no] = [this.compile(node.test), this.compile(node.yes), this.compile(node.no)];
    return (input, scope) =>
      flatMap(this.spend, test({ value: input.value }, scope), ({ value }) => (isTrue(value) ? yes : no)(input, scope));
  }
}
