import { type Bytes, decodeUtf8, encodeUtf8 } from '#engine/text/bytes.ts';
import { compileRegex, type Regex, RegexError, type RegexMatch } from '#engine/text/regex/index.ts';
import { fail, reject } from '../errors.ts';
import { collect, type Filter, flatMap, type Item, one, product, resultsOf, type Scope } from '../filter.ts';
import { type Json, type JsonObject, objectOf, type Spend } from '../json.ts';
import { add, joinStrings } from '../operators.ts';
import { charactersOf } from '../paths.ts';
import type { Builtin, Builtins } from './define.ts';

/** The regex engine reads bytes, so a search works on the subject's UTF-8. */
interface Search {
  spend: Spend;
  regex: Regex;
  text: Bytes;
  flags: string;
}

type Searcher = (subject: Json, pattern: Json, flags: Json) => Search;

const GROUP_WORK = 6;

const continuesCharacter = (text: Bytes, at: number): boolean => (text.charCodeAt(at) & 0xc0) === 0x80;

function compile(spend: Spend, pattern: string, flags: string): Regex {
  if (/[^gixnspl]/.test(flags)) fail(`${flags} is not a valid modifier string`);
  const has = (flag: string): boolean => flags.includes(flag);
  try {
    const options = { ignoreCase: has('i'), extended: has('x'), dotAll: has('p'), longest: has('l') };
    return compileRegex(encodeUtf8(pattern), { flavour: 'perl', ...options }, spend);
  } catch (error) {
    if (!(error instanceof RegexError)) throw error;
    return fail(`Regex failure: ${error.message}`);
  }
}

/** Each call in a program remembers its last pattern, which is nearly always its next. */
function searcher(spend: Spend): Searcher {
  let last: { pattern: string; flags: string; regex: Regex } | undefined;
  return (subject, pattern, modifiers) => {
    const flags = modifiers ?? '';
    if (typeof subject !== 'string') return reject(subject, 'cannot be matched, as it is not a string');
    if (typeof pattern !== 'string') return reject(pattern, 'is not a string');
    if (typeof flags !== 'string') return reject(flags, 'is not a string');
    spend(2 + (subject.length + pattern.length + flags.length) / 16);
    if (last?.pattern !== pattern || last.flags !== flags)
      last = { pattern, flags, regex: compile(spend, pattern, flags) };
    return { spend, regex: last.regex, text: encodeUtf8(subject), flags };
  };
}

/** No match may start or end inside a character. */
function matchesOf({ spend, regex, text, flags }: Search, all = flags.includes('g')): RegexMatch[] {
  const matches: RegexMatch[] = [];
  for (let match = regex.exec(text); match; ) {
    spend(GROUP_WORK * match.groups.length);
    while (continuesCharacter(text, match.end)) match.end++;
    match.groups[0] = text.slice(match.start, match.end);
    if (match.end > match.start || !flags.includes('n')) matches.push(match);
    let from = Math.max(match.end, match.start + 1);
    while (continuesCharacter(text, from)) from++;
    match = from < text.length && (all || matches.length === 0) ? regex.exec(text, from) : null;
  }
  return matches;
}

function groupText(spend: Spend, group: Bytes | undefined): string | null {
  spend((group?.length ?? 0) / 16);
  return group === undefined ? null : decodeUtf8(group);
}

function describeMatch({ spend, regex, text }: Search, { groups, offsets }: RegexMatch): Json {
  const names = new Map([...regex.groupNames].map(([name, number]) => [number, name]));
  const count = (bytes: Bytes): number => charactersOf(spend, groupText(spend, bytes) ?? '').length;
  const [whole, ...captures] = groups.map((group, number): Record<string, Json> => {
    if (group === undefined) return { offset: -1, string: null, length: 0 };
    return { offset: count(text.slice(0, offsets[number])), length: count(group), string: groupText(spend, group) };
  });
  return objectOf({
    ...whole,
    captures: captures.map((capture, at) => objectOf({ ...capture, name: names.get(at + 1) ?? null })),
  });
}

function namedGroups({ spend, regex }: Search, { groups }: RegexMatch): JsonObject {
  return new Map([...regex.groupNames].map(([name, number]) => [name, groupText(spend, groups[number])]));
}

/** The text before, between and after the matches. */
function gaps({ text }: Search, matches: readonly RegexMatch[]): string[] {
  const starts = [0, ...matches.map(({ end }) => end)];
  return starts.map((start, at) => decodeUtf8(text.slice(start, matches[at]?.start)));
}

/** A function of a pattern and perhaps flags, which may also come together as an array. */
function searching(report: (search: Search) => Json[]): Builtin {
  return ({ spend }, ...args) => {
    const prepare = searcher(spend);
    return (input, scope) =>
      flatMap(spend, resultsOf(spend, args, input, scope), (values) => {
        const [pattern = null, flags = null] = values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
        return report(prepare(input.value, pattern, flags)).map((value) => ({ value }));
      });
  };
}

function replace(search: Search, matches: RegexMatch[], replacement: Filter, scope: Scope): Iterable<Item> {
  const { spend } = search;
  const kept = gaps(search, matches);
  const choices = matches.map((match) => collect(spend, replacement({ value: namedGroups(search, match) }, scope)));
  return flatMap(spend, product(spend, choices), (inserted) => {
    const pieces = kept.map((gap, at) => add(spend, gap, inserted[at] ?? null));
    return one(joinStrings(spend, pieces, ''));
  });
}

function substituting(always: boolean): Builtin {
  return ({ spend }, patterns, replacement, ...modifiers) => {
    const prepare = searcher(spend);
    return (input, scope) =>
      flatMap(spend, resultsOf(spend, [patterns, ...modifiers], input, scope), ([pattern = null, flags = null]) => {
        const search = prepare(input.value, pattern, flags);
        return replace(search, matchesOf(search, always || search.flags.includes('g')), replacement, scope);
      });
  };
}

function scan(search: Search): Json[] {
  return matchesOf(search, true).map(({ groups }) => {
    const [whole = null, ...captures] = groups.map((group) => groupText(search.spend, group));
    return captures.length > 0 ? captures : whole;
  });
}

const test = searching((search) => [
  search.flags.includes('n') ? matchesOf(search).length > 0 : search.regex.test(search.text),
]);
const match = searching((search) => matchesOf(search).map((found) => describeMatch(search, found)));
const capture = searching((search) => matchesOf(search).map((found) => namedGroups(search, found)));
const splits = searching((search) => gaps(search, matchesOf(search, true)));

export const REGEX_BUILTINS: Builtins = {
  'test/1': test,
  'test/2': test,
  'match/1': match,
  'match/2': match,
  'capture/1': capture,
  'capture/2': capture,
  'scan/1': searching(scan),
  'splits/1': splits,
  'splits/2': splits,
  'split/2': searching((search) => [gaps(search, matchesOf(search, true))]),
  'sub/2': substituting(false),
  'sub/3': substituting(false),
  'gsub/2': substituting(true),
  'gsub/3': substituting(true),
};
