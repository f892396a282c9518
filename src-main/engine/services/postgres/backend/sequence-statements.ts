import { NotSimulated } from '../../../errors.ts';
import { sqlFunction } from '../../../sql/functions.ts';
import { SqlError, type SqlFunction, type Table } from '../../../sql/model.ts';
import { render } from '../../../sql/values.ts';
import { type Bytes, upperCase } from '../../../text/bytes.ts';
import { LARGEST_INTEGER, largestOf, type Relation, type Sequence } from '../cluster.ts';
import { keyRefusal, nextValue, restartAt } from '../sequences.ts';
import type { Backend, Outcome } from './backend.ts';
import { view } from './view.ts';
import type { Words } from './words.ts';

const typeOf = ({ largest }: Sequence): string => (largest === LARGEST_INTEGER ? 'integer' : 'bigint');
const shown = (value: number): Bytes | null => render(value, { type: 'integer' });

function ownSequence(backend: Backend, text: Bytes): [Relation, Sequence] {
  const name = text.replace(/^public\./, '');
  const table = backend.tables.find(({ sequence }) => sequence?.name === name);
  if (!table?.sequence) throw new SqlError(`relation "${name}" does not exist`);
  if (table.owner !== backend.session.user) backend.needSuperuser(`must be owner of sequence ${name}`);
  backend.needWriting();
  return [table, table.sequence];
}

function readNumber(words: Words): number {
  const text = words.value();
  if (!/^-?\d+$/.test(text)) throw new SqlError(`invalid input syntax for type bigint: "${text}"`);
  return Number(text);
}

function checkBounds(wanted: Sequence, next: number | undefined): void {
  const { least, most, largest } = wanted;
  for (const [name, value] of [
    ['MAXVALUE', most],
    ['MINVALUE', least],
  ] as const)
    if (value > largest || value < -largest - 1)
      throw new SqlError(`${name} (${shown(value)}) is out of range for sequence data type ${typeOf(wanted)}`);
  if (least >= most) throw new SqlError(`MINVALUE (${least}) must be less than MAXVALUE (${shown(most)})`);
  if (next === undefined) return;
  if (next < least) throw new SqlError(`RESTART value (${next}) cannot be less than MINVALUE (${least})`);
  if (next > most) throw new SqlError(`RESTART value (${next}) cannot be greater than MAXVALUE (${shown(most)})`);
  if (!Number.isSafeInteger(next)) throw new NotSimulated('a number beyond 2^53');
}

export function alterSequence(backend: Backend, words: Words): Outcome {
  words.take('if exists');
  const [table, sequence] = ownSequence(backend, words.relation().name);
  const wanted = { ...sequence };
  let next: number | undefined;
  do {
    if (words.take('as')) {
      const largest = largestOf(words.need('bigint', 'int8', 'integer', 'int'));
      // A bound that was the old type's own moves with the type.
      Object.assign(wanted, { largest, most: wanted.most === wanted.largest ? largest : wanted.most });
    } else if (words.take('no maxvalue')) wanted.most = wanted.largest;
    else if (words.take('no minvalue')) wanted.least = 1;
    else if (words.take('maxvalue')) wanted.most = readNumber(words);
    else if (words.take('minvalue')) wanted.least = readNumber(words);
    else if (words.take('restart with', 'restart')) next = words.next === '' ? 1 : readNumber(words);
    else if (words.next === '') words.fail();
    else throw new NotSimulated(`the sequence option ${upperCase(words.next)}`);
  } while (words.next !== '');
  checkBounds(wanted, next);
  Object.assign(sequence, wanted);
  if (next !== undefined) restartAt(table, sequence, next, backend.now);
  backend.caller.changed('setting', 'altered the sequence', sequence.name);
  return { tag: 'ALTER SEQUENCE' };
}

export const SEQUENCE_FUNCTIONS = {
  nextval: (backend: Backend): SqlFunction =>
    sqlFunction(['text'], 'integer', (name) => {
      const [table, sequence] = ownSequence(backend, name);
      const value = nextValue(table, sequence);
      if (value > sequence.most) throw keyRefusal(table, 1);
      restartAt(table, sequence, value + 1, backend.now);
      return value;
    }),
  setval: (backend: Backend): SqlFunction =>
    sqlFunction(
      ['text', 'integer', 'boolean'],
      'integer',
      (name, value, isUsed) => {
        const [table, sequence] = ownSequence(backend, name);
        const { least, most } = sequence;
        if (value < least || value > most)
          throw new SqlError(
            `setval: value ${value} is out of bounds for sequence "${sequence.name}" (${least}..${shown(most)})`,
          );
        checkBounds(sequence, value);
        restartAt(table, sequence, isUsed === false ? value : value + 1, backend.now);
        backend.caller.changed('setting', 'set the sequence', sequence.name);
        return value;
      },
      2,
    ),
  pg_get_serial_sequence: (backend: Backend): SqlFunction =>
    sqlFunction(['regclass', 'text'], 'text', (id, column) => {
      const table = backend.tables.find(
        ({ oid, columns }) => oid === id && columns.some(({ key, name }) => key && name === column),
      );
      return table?.sequence ? `public.${table.sequence.name}` : null;
    }),
};

export const sequences = view(
  `schemaname sequencename sequenceowner data_type start_value:int min_value:int max_value:int increment_by:int
   cycle:bool cache_size:int last_value:int`,
  ({ tables }) =>
    tables.flatMap((table) => {
      const { sequence, owner } = table;
      if (!sequence) return [];
      const bounds = { start_value: 1, min_value: sequence.least, max_value: sequence.most };
      const steps = { increment_by: 1, cycle: false, cache_size: 1, last_value: nextValue(table, sequence) - 1 };
      return {
        schemaname: 'public',
        sequencename: sequence.name,
        sequenceowner: owner,
        data_type: typeOf(sequence),
        ...bounds,
        ...steps,
      };
    }),
);

/** A sequence can be read as a table of one row. */
export function sequenceNamed(backend: Backend, name: Bytes): Table | undefined {
  const table = backend.tables.find(({ sequence }) => sequence?.name === name);
  if (!table?.sequence) return undefined;
  const row = { last_value: nextValue(table, table.sequence) - 1, log_cnt: 0, is_called: true };
  backend.caller.consulted('pg_sequences');
  return view('last_value:int log_cnt:int is_called:bool', () => [row])(backend);
}
