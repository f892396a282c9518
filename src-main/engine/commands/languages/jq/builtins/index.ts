import { wordsOf } from '#engine/text/bytes.ts';
import { fail, Halt, reject } from '../errors.ts';
import { type Context, type Filter, firstOf, type Item, one } from '../filter.ts';
import { isContainer, sizeOf, typeOf } from '../json.ts';
import { toJson } from '../json-writer.ts';
import { COLLECTION_BUILTINS } from './collections.ts';
import { DATE_BUILTINS } from './dates.ts';
import { type Builtin, type Builtins, computing, selecting } from './define.ts';
import { LOCATION_BUILTINS } from './locations.ts';
import { NUMBER_BUILTINS } from './numbers.ts';
import { REGEX_BUILTINS } from './regexes.ts';
import { SORTING_BUILTINS } from './sorting.ts';
import { STREAM_BUILTINS } from './streams.ts';
import { STRING_BUILTINS } from './strings.ts';

const HALT_ERROR_STATUS = 5;
const TYPES = wordsOf('null boolean number string array object');

const TYPE_BUILTINS: Builtins = {
  ...Object.fromEntries(TYPES.map((type) => [`${type}s/0`, selecting((value) => typeOf(value) === type)])),
  'type/0': computing((_spend, value) => typeOf(value)),
  'values/0': selecting((value) => value !== null),
  'iterables/0': selecting(isContainer),
  'scalars/0': selecting((value) => !isContainer(value)),
  'scalars_or_empty/0': selecting((value) => !isContainer(value) || sizeOf(value) === 0),
};

function* inputs(context: Context): Generator<Item> {
  for (let value = context.nextInput(); value !== undefined; value = context.nextInput()) yield { value };
}

const haltError: Builtin =
  ({ spend, printError }, statuses?: Filter) =>
  (input, scope) => {
    const { value } = input;
    const status = statuses ? firstOf(statuses(input, scope))?.value : HALT_ERROR_STATUS;
    if (typeof status !== 'number') return reject(value, 'halt_error/1: number required');
    printError(typeof value === 'string' ? value : `${toJson(spend, value)}\n`);
    throw new Halt(status & 0xff);
  };

function tracing(before: string, after: string): Builtin {
  return (context) => (input) => {
    context.printError(before + toJson(context.spend, input.value) + after);
    return [input];
  };
}

const PROCESS_BUILTINS: Builtins = {
  'input/0': (context) => () => [firstOf(inputs(context)) ?? fail('No more inputs')],
  'inputs/0': (context) => () => inputs(context),
  'input_filename/0': (context) => () => one(context.position().file),
  'input_line_number/0': (context) => () => one(context.position().line),
  'env/0': (context) => () => one(context.environment),
  'debug/0': tracing('["DEBUG:",', ']\n'),
  'stderr/0': tracing('', ''),
  'halt/0': () => () => {
    throw new Halt(0);
  },
  'halt_error/0': haltError,
  'halt_error/1': haltError,
  'builtins/0': computing((spend) => {
    spend(BUILTINS.size);
    return [...BUILTINS.keys()];
  }),
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    ...TYPE_BUILTINS,
    ...STREAM_BUILTINS,
    ...COLLECTION_BUILTINS,
    ...SORTING_BUILTINS,
    ...LOCATION_BUILTINS,
    ...STRING_BUILTINS,
    ...REGEX_BUILTINS,
    ...DATE_BUILTINS,
    ...NUMBER_BUILTINS,
    ...PROCESS_BUILTINS,
  }),
);

/** What jq 1.6 has and ours lacks. */
export const MISSING_BUILTINS =
  wordsOf(`JOIN/2 JOIN/3 JOIN/4 copysign/2 drem/2 erf/0 erfc/0 fdim/2 fma/3 frexp/0 gamma/0
  get_jq_origin/0 get_prog_origin/0 get_search_list/0 j0/0 j1/0 jn/2 ldexp/2 lgamma/0 lgamma_r/0 logb/0 modulemeta/0
  nextafter/2 nexttoward/2 pow10/0 remainder/2 scalb/2 scalbln/2 significand/0 tgamma/0 y0/0 y1/0 yn/2`);
