import { NotSimulated } from '#engine/errors.ts';
import { BUILTINS, MISSING_BUILTINS } from './builtins/index.ts';
import type { Compiler } from './compile.ts';
import { CompileError } from './errors.ts';
import { type Binding, descend, type Filter } from './filter.ts';
import { Slot } from './names.ts';
import type { NodeOf } from './syntax.ts';

/** An argument is a filter, with the names that were bound where it was written. */
interface Closure {
  filter: Filter;
  bindings: Binding | undefined;
}

interface Definition {
  parameters: Slot<Closure>[];
  body: Filter;
}

export type Callee = Definition | Slot<Closure>;

export function compileDefinition(compiler: Compiler, node: NodeOf<'define'>): Filter {
  const parameters = node.parameters.map((name) => [`${name}/0`, new Slot<Closure>()] as const);
  // The body may call itself, so the definition must exist before it is compiled.
  const definition: Definition = { parameters: parameters.map(([, slot]) => slot), body: () => [] };
  return compiler.functions.with([[`${node.name}/${parameters.length}`, definition]], () => {
    const outerDepth = compiler.depth;
    compiler.depth = 0;
    definition.body = compiler.functions.with(parameters, () => compiler.compile(node.body));
    compiler.depth = outerDepth;
    return compiler.compile(node.rest);
  });
}

function callBuiltin(compiler: Compiler, signature: string, args: Filter[], at: number): Filter {
  const builtin = BUILTINS.get(signature);
  if (MISSING_BUILTINS.includes(signature)) throw new NotSimulated(`the function ${signature}`);
  if (!builtin) throw new CompileError(`${signature} is not defined`, at);
  compiler.readsInputs ||= signature === 'input/0' || signature === 'inputs/0';
  return builtin(compiler.context, ...args);
}

export function compileCall(compiler: Compiler, node: NodeOf<'call'>): Filter {
  const { spend, depth } = compiler;
  const signature = `${node.name}/${node.args.length}`;
  const callee = compiler.functions.get(signature);
  const args = node.args.map((arg) => compiler.compile(arg));
  if (!callee) return callBuiltin(compiler, signature, args, node.at);
  if (callee instanceof Slot) {
    return (input, scope) => {
      const { filter, bindings } = callee.read(spend, scope);
      return filter(input, descend(scope, depth, bindings));
    };
  }
  return (input, scope) => {
    spend(args.length);
    let inner = descend(scope, depth, scope.bindings);
    for (const [position, filter] of args.entries()) {
      inner = callee.parameters[position]?.bind(inner, { filter, bindings: scope.bindings }) ?? inner;
    }
    return callee.body(input, inner);
  };
}
