import { fail } from '../errors.ts';
import { childOf, childrenOf, type Filter, flatMap, type Item, one, pathOf, pathsOf, valuesIn } from '../filter.ts';
import { deeper, isContainer, isTrue, type Json, type Spend } from '../json.ts';
import { deletePaths, Editor, index } from '../paths.ts';
import { type Builtin, type Builtins, computing, generating } from './define.ts';
import { descendants, where } from './streams.ts';

function asPath(spend: Spend, path: Json | undefined): Json[] {
  if (!Array.isArray(path)) fail('Path must be specified as an array');
  spend(path.length / 2);
  return path;
}

function follow(spend: Spend, input: Item, path: Json): Item[] {
  return [asPath(spend, path).reduce<Item>((item, key) => childOf(item, key, index(spend, item.value, key)), input)];
}

function setPath(spend: Spend, root: Json, path: Json, value: Json): Json {
  const editor = new Editor(spend, root);
  editor.set(asPath(spend, path), value);
  return editor.root;
}

const paths: Builtin =
  ({ spend }, test?: Filter) =>
  ({ value }, scope) =>
    flatMap(spend, descendants(spend, { value, trail: null }), (item) => {
      if (!item.trail) return [];
      return flatMap(spend, test ? where(spend, test, item, scope) : [item], (found) => one(pathOf(spend, found)));
    });

/** Each leaf as `[path, leaf]`, and after the last child of a container `[path]`. */
function events(spend: Spend, item: Item, depth: number): Item[] {
  const children = isContainer(item.value) ? childrenOf(spend, item) : [];
  const last = children.at(-1);
  if (!last) return one([pathOf(spend, item), item.value]);
  const inner = children.flatMap((child) => events(spend, child, deeper(depth)));
  spend(inner.length);
  return [...inner, { value: [pathOf(spend, last)] }];
}

function* assemble(spend: Spend, stream: Iterable<Item>): Generator<Item> {
  let editor = new Editor(spend, null);
  for (const event of stream) {
    const [keys, leaf] = valuesIn(spend, event.value);
    const path = asPath(spend, keys);
    if (leaf !== undefined) editor.set(path, leaf);
    if (path.length !== (leaf === undefined ? 1 : 0)) continue;
    yield { value: editor.root };
    editor = new Editor(spend, null);
  }
}

const truncateStream: Builtin =
  ({ spend }, stream) =>
  ({ value: levels }, scope) =>
    flatMap(spend, stream({ value: null }, scope), (event) => {
      const [keys, ...leaf] = valuesIn(spend, event.value);
      const rest = asPath(spend, keys).slice(typeof levels === 'number' ? levels : 0);
      return rest.length > 0 ? one([rest, ...leaf]) : [];
    });

export const LOCATION_BUILTINS: Builtins = {
  'path/1':
    ({ spend }, target) =>
    ({ value }, scope) =>
      flatMap(spend, target({ value, trail: null }, scope), (item) => one(pathOf(spend, item))),
  'paths/0': paths,
  'paths/1': paths,
  'leaf_paths/0': (context) => paths(context, ({ value }) => one(isTrue(value) && !isContainer(value))),
  'getpath/1': generating(follow),
  'setpath/2': computing(setPath),
  'delpaths/1': computing((spend, value, list) =>
    deletePaths(
      spend,
      value,
      asPath(spend, list).map((path) => asPath(spend, path)),
    ),
  ),
  'del/1':
    ({ spend }, target) =>
    ({ value }, scope) =>
      one(deletePaths(spend, value, pathsOf(spend, target, value, scope))),
  'tostream/0': generating((spend, { value }) => events(spend, { value, trail: null }, 0)),
  'fromstream/1':
    ({ spend }, stream) =>
    (input, scope) =>
      assemble(spend, stream(input, scope)),
  'truncate_stream/1': truncateStream,
};
