const REMEMBERED_TEXTS = 500;
const LONGEST_REMEMBERED_TEXT = 4096;

/** Remembers what a parser made of recent short texts. Callers pay the same either way, so runs stay repeatable. */
export function memoized<Value>(parse: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    value = parse(text);
    if (known.size >= REMEMBERED_TEXTS) known.clear();
    if (text.length <= LONGEST_REMEMBERED_TEXT) known.set(text, value);
    return value;
  };
}

const REMEMBERED_CALLS = 2000;

interface Branch<Value> {
  value: Value | undefined;
  next: Map<unknown, Branch<Value>> | undefined;
}

/** The same for a function of several arguments. A key joined from them would have to be built and hashed anew each time. */
export function memoizedByParts<Parts extends unknown[], Value>(
  make: (...parts: Parts) => Value,
): (...parts: Parts) => Value {
  const root: Branch<Value> = { value: undefined, next: undefined };
  let calls = 0;
  return (...parts) => {
    let branch = root;
    for (const part of parts) {
      branch.next ??= new Map();
      let next = branch.next.get(part);
      if (!next) {
        next = { value: undefined, next: undefined };
        branch.next.set(part, next);
      }
      branch = next;
    }
    if (branch.value !== undefined) return branch.value;
    const isTooLong = parts.some((part) => typeof part === 'string' && part.length > LONGEST_REMEMBERED_TEXT);
    if (isTooLong || ++calls > REMEMBERED_CALLS) {
      root.next = undefined;
      calls = 0;
    }
    branch.value = make(...parts);
    return branch.value;
  };
}
