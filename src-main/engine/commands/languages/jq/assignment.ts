import type { Compiler } from './compile.ts';
import { collect, type Filter, firstOf, flatMap, one, pathsOf, type Scope } from './filter.ts';
import type { Json, Spend } from './json.ts';
import { operatorNamed } from './operators.ts';
import { deletePaths, Editor } from './paths.ts';
import type { Node, NodeOf } from './syntax.ts';

type Assignment = NodeOf<'binary' | 'assign'>;

const INSPECTED_DEPTH = 8;

/** `target |= change`. Where the change gives nothing the path is deleted at once, which shifts later ones, as in jq 1.6. */
export function update(spend: Spend, target: Filter, change: Filter): Filter {
  return ({ value }, scope) => {
    let editor = new Editor(spend, value);
    for (const path of pathsOf(spend, target, value, scope)) {
      const changed = firstOf(change({ value: editor.get(path) }, scope));
      if (changed) editor.set(path, changed.value);
      else editor = new Editor(spend, deletePaths(spend, editor.root, [path]));
    }
    return one(editor.root);
  };
}

/** Applies `=`, `+=` or the like with one value of its right side. */
function assigner(compiler: Compiler, node: Assignment): (editor: Editor, operand: Json, scope: Scope) => Editor {
  const { spend } = compiler;
  const operator = operatorNamed(node.operator);
  const target = compiler.compile(node.left);
  return (editor, operand, scope) => {
    for (const path of pathsOf(spend, target, editor.root, scope))
      editor.set(path, operator(spend, editor.get(path), operand));
    return editor;
  };
}

export function compileAssignment(compiler: Compiler, node: Assignment): Filter {
  const { spend } = compiler;
  const right = compiler.compile(node.right);
  if (node.operator === '|') return update(spend, compiler.compile(node.left), right);
  const assign = assigner(compiler, node);
  return ({ value }, scope) =>
    flatMap(spend, right({ value }, scope), (operand) =>
      one(assign(new Editor(spend, value), operand.value, scope).root),
    );
}

/** Whether a node surely gives nothing that holds its whole input. */
function letsGoOfInput(node: Node, depth = 0): boolean {
  const all = (...parts: Node[]): boolean =>
    depth < INSPECTED_DEPTH && parts.every((part) => letsGoOfInput(part, depth + 1));
  switch (node.kind) {
    case 'literal':
    case 'variable':
    case 'string':
      return true;
    case 'index':
      return node.target.kind === 'identity' || all(node.target);
    case 'pipe':
      return all(node.left);
    case 'array':
      return all(node.body);
    case 'object':
    case 'comma':
      return node.parts.every((part) => all(part));
    case 'binary':
    case 'alternative':
      return all(node.left, node.right);
    default:
      return false;
  }
}

/**
 * `reduce ... ({}; .[$key] += 1)` would copy its whole state for every input. If the body is an assignment that cannot
 * keep the old state, this gives a version of it that changes the state in place.
 */
export function compileAccumulation(
  compiler: Compiler,
  node: Node,
): ((editor: Editor, scope: Scope) => Editor) | undefined {
  if (node.kind !== 'assign' || node.operator === '|' || !letsGoOfInput(node.right)) return undefined;
  const { spend } = compiler;
  const assign = assigner(compiler, node);
  const right = compiler.compile(node.right);
  return (editor, scope) => {
    editor.shareParts();
    const operand = collect(spend, right({ value: editor.root }, scope)).at(-1);
    return operand === undefined ? new Editor(spend, null) : assign(editor, operand, scope);
  };
}
