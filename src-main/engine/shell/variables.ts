import type { Bytes } from '../text/bytes.ts';
import { ShellArray } from './arrays.ts';
import { ShellError } from './flow.ts';

const REFERENCE_HOPS = 8;

export type Value = Bytes | ShellArray | undefined;

export interface Variable {
  value: Value;
  /** The letters that `declare` knows them by: any of `i`, `l`, `n`, `r`, `u` and `x`. */
  attributes: string;
  /** Who may change it in place. After a fork, parent and child each copy it before writing. */
  owner: object;
}

interface Scope {
  /** A function's scope takes `local`. The others hold assignments in front of a command. */
  isFunction: boolean;
  variables: Map<string, Variable>;
}

export const isName = (text: Bytes): boolean => /^[A-Za-z_]\w*$/.test(text);
export const scalarOf = (value: Value): Bytes | undefined => (value instanceof ShellArray ? value.get('0') : value);

/** A shell's variables, in dynamic scopes. */
export class Variables {
  #global: Scope = { isFunction: false, variables: new Map() };
  /** Innermost first. */
  #scopes: Scope[] = [this.#global];
  #owner: object = {};
  #environment: ReadonlyMap<string, Bytes> | undefined;

  constructor(environment: ReadonlyMap<string, Bytes> = new Map()) {
    for (const [name, value] of environment) {
      this.#global.variables.set(name, { value, attributes: 'x', owner: this.#owner });
    }
  }

  get count(): number {
    return this.#scopes.reduce((sum, scope) => sum + 1 + scope.variables.size, 0);
  }

  fork(): Variables {
    const child = new Variables();
    child.#scopes = this.#scopes.map(({ isFunction, variables }) => ({ isFunction, variables: new Map(variables) }));
    child.#global = child.#scopes.at(-1) ?? child.#global;
    child.#environment = this.#environment;
    this.#owner = {};
    return child;
  }

  /** The variable of exactly this name, even if it is a reference to another. */
  find(name: string): Readonly<Variable> | undefined {
    for (const scope of this.#scopes) {
      const variable = scope.variables.get(name);
      if (variable) return variable;
    }
    return undefined;
  }

  /** Follows `declare -n`. */
  resolve(name: string): string {
    let target = name;
    for (let hops = 0; hops < REFERENCE_HOPS; hops++) {
      const variable = this.find(target);
      if (!variable?.attributes.includes('n') || typeof variable.value !== 'string') break;
      target = variable.value;
    }
    return target;
  }

  value(name: string): Value {
    const variable = this.find(name);
    return variable?.attributes.includes('n') ? this.find(this.resolve(name))?.value : variable?.value;
  }

  text(name: string): Bytes | undefined {
    return scalarOf(this.value(name));
  }

  /** Sets a variable for the shell's own purposes, whatever its attributes. */
  set(name: string, value: Value): void {
    this.writable(name).value = value;
  }

  /** The variable, made if need be, to be changed at once. */
  writable(name: string, where: 'visible' | 'global' = 'visible'): Variable {
    const scope = where === 'global' ? this.#global : (this.#scopeOf(name) ?? this.#global);
    const variable = scope.variables.get(name);
    if (variable?.attributes.includes('x')) this.#environment = undefined;
    if (variable?.owner === this.#owner) return variable;
    const value = variable?.value instanceof ShellArray ? variable.value.copy() : variable?.value;
    const own = { value, attributes: variable?.attributes ?? '', owner: this.#owner };
    scope.variables.set(name, own);
    return own;
  }

  setAttributes(variable: Variable, added: string, removed = ''): void {
    const kept = [...new Set(variable.attributes + added)].filter((letter) => !removed.includes(letter));
    variable.attributes = kept.join('');
    if (added.includes('x')) this.#environment = undefined;
  }

  refuseIfReadonly(name: string): void {
    if (this.find(name)?.attributes.includes('r')) throw new ShellError(`${name}: readonly variable`);
  }

  unset(name: string): void {
    const scope = this.#scopeOf(name);
    if (scope?.isFunction) scope.variables.set(name, { value: undefined, attributes: '', owner: this.#owner });
    else scope?.variables.delete(name);
    this.#environment = undefined;
  }

  enterScope(isFunction: boolean): void {
    this.#scopes.unshift({ isFunction, variables: new Map() });
  }

  leaveScope(): void {
    if (this.#scopes.shift()?.variables.size) this.#environment = undefined;
  }

  /** Hides any outer variable of this name until the innermost function, or the innermost scope, ends. */
  shadow(name: string, until: 'function' | 'scope'): void {
    const scope = this.#scopes.find(({ isFunction }) => isFunction || until === 'scope');
    if (!scope || scope.variables.has(name)) return;
    this.refuseIfReadonly(name);
    const exported = until === 'scope' || this.find(name)?.attributes.includes('x');
    scope.variables.set(name, { value: undefined, attributes: exported ? 'x' : '', owner: this.#owner });
  }

  names(): string[] {
    return [...new Set(this.#scopes.flatMap((scope) => [...scope.variables.keys()]))].filter(isName).sort();
  }

  environment(): ReadonlyMap<string, Bytes> {
    if (this.#environment) return this.#environment;
    const environment = new Map<string, Bytes>();
    for (const scope of this.#scopes.toReversed()) {
      for (const [name, { value, attributes }] of scope.variables) {
        if (attributes.includes('x') && typeof value === 'string') environment.set(name, value);
      }
    }
    this.#environment = environment;
    return environment;
  }

  #scopeOf(name: string): Scope | undefined {
    return this.#scopes.find((scope) => scope.variables.has(name));
  }
}
