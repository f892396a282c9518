const REMEMBERED_TEXTS = 500;
const LONGEST_REMEMBERED_TEXT = 4096;

/** Remembers what a parser made of recent short texts. Callers pay the same either way, so runs stay repeatable. */
export function memoized<Value extends object>(parse: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value) return value;
    value = parse(text);
    if (known.size >= REMEMBERED_TEXTS) known.clear();
    if (text.length <= LONGEST_REMEMBERED_TEXT) known.set(text, value);
    return value;
  };
}
