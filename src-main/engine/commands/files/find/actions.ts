import { NotSimulated } from '../../../errors.ts';
import { runProgram } from '../../../kernel/exec.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { checkedWidth, decodeEscapes } from '../../../text/printf.ts';
import { KIB } from '../../../text/sizes.ts';
import { strftime } from '../../../text/time.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { allocatedBytes } from '../../../world/files/disk.ts';
import { modeString } from '../../../world/files/modes.ts';
import { baseName, directoryName } from '../../../world/files/paths.ts';
import { lookupWork } from '../../../world/files/walk.ts';
import { quoted, timeOf } from '../conventions.ts';
import { isRecent } from '../ls/format.ts';
import { SECTOR_BYTES } from '../stat.ts';
import type { Candidate, Predicate, Primary, Search } from './context.ts';
import { TYPE_LETTERS, timeKindOf } from './tests.ts';

const BATCH_PATHS = 2000;
const WHOLE_TIME = '%a %b %e %T.%N0 %Y';
const TIME_FORMATS: Readonly<Record<string, string>> = { '@': '%s.%N0', '+': '%F+%T.%N0', S: '%S.%N0', T: '%T.%N0' };

const FIELDS: Readonly<Record<string, (candidate: Candidate, proc: Proc) => Bytes | number>> = {
  '%': () => '%',
  p: ({ visit }) => visit.path,
  P: ({ visit, start }) => visit.path.slice(start.length).replace(/^\//, ''),
  H: ({ start }) => start,
  f: ({ visit }) => baseName(visit.path),
  h: ({ visit }) => directoryName(visit.path),
  d: ({ visit }) => visit.depth,
  s: ({ visit }) => visit.inode.size,
  k: ({ visit }) => allocatedBytes(visit.inode) / KIB,
  b: ({ visit }) => allocatedBytes(visit.inode) / SECTOR_BYTES,
  m: ({ visit }) => visit.inode.mode.toString(8),
  M: ({ visit }) => modeString(visit.inode),
  n: ({ visit }) => visit.inode.links,
  i: ({ visit }) => visit.inode.number,
  l: ({ visit }) => (visit.inode.kind === 'symlink' ? visit.inode.target : ''),
  y: ({ visit }) => TYPE_LETTERS[visit.inode.kind],
  u: ({ visit }, proc) => proc.accounts.userName(visit.inode.uid),
  g: ({ visit }, proc) => proc.accounts.groupName(visit.inode.gid),
  U: ({ visit }) => visit.inode.uid,
  G: ({ visit }) => visit.inode.gid,
};

function fieldOf(proc: Proc, candidate: Candidate, directive: string): Bytes {
  const [letter = '', part] = directive;
  if (/[ACTact]/.test(letter)) {
    const format = part ? (TIME_FORMATS[part] ?? `%${part}`) : WHOLE_TIME;
    return strftime(format, timeOf(candidate.visit.inode, timeKindOf(letter.toLowerCase())));
  }
  const field = FIELDS[letter];
  if (!field) throw new NotSimulated(`%${directive} in -printf`);
  return String(field(candidate, proc));
}

function formatted(proc: Proc, candidate: Candidate, format: Bytes): Bytes {
  return format.replace(/%(-?)(\d*)(?:\.(\d+))?([ACT].|.)/gs, (_, left, width, precision, directive) => {
    proc.spend(10 + checkedWidth(Number(width)) / 8 + candidate.visit.path.length / 8);
    const text = fieldOf(proc, candidate, directive).slice(0, precision && Number(precision));
    return left ? text.padEnd(Number(width)) : text.padStart(Number(width));
  });
}

const printing =
  (build: (proc: Proc, next: () => Bytes) => (candidate: Candidate) => Bytes): Primary =>
  (search, next) => {
    const text = build(search.proc, next);
    search.hasAction = true;
    return (candidate) => {
      search.proc.print(text(candidate));
      return true;
    };
  };

function longListing(proc: Proc, candidate: Candidate): Bytes {
  const { inode } = candidate.visit;
  const yearOrTime = isRecent(inode.modifiedAt, proc.world.now) ? '%TR' : '%5TY';
  const target = inode.kind === 'symlink' ? ' -> %l' : '';
  return formatted(proc, candidate, `%9i %6k %M %3n %-8u %-8g %8s %Tb %Te ${yearOrTime} %p${target}\n`);
}

const remove: Primary = (search) => {
  const { files } = search.proc;
  search.hasAction = true;
  search.contentsFirst = true;
  return ({ visit: { path, inode } }) => {
    if (path === '.') return true;
    search.proc.spend(lookupWork(path));
    const failure = attempt(() => (inode.kind === 'directory' ? files.removeDirectory(path) : files.unlink(path)));
    if (failure instanceof SystemError) search.fail(`cannot delete ${quoted(path)}: ${failure.message}`);
    return !failure;
  };
};

const launch = (proc: Proc, argv: readonly Bytes[]): Run =>
  runProgram(proc, argv, { describeFailure: (error) => `find: '${argv[0]}': ${error.message}` });

function inBatches(search: Search, words: readonly Bytes[]): Predicate {
  const paths: Bytes[] = [];
  function* flush(): Run<void> {
    if (paths.length > 0 && (yield* launch(search.proc, [...words, ...paths.splice(0)])) !== 0) search.status = 1;
  }
  search.finishers.push(flush);
  return function* ({ visit }): Run<boolean> {
    if (paths.push(visit.path) >= BATCH_PATHS) yield* flush();
    return true;
  };
}

const execute: Primary = (search, next, name) => {
  const { proc } = search;
  const words = [next()];
  search.hasAction = true;
  for (let word = next(); word !== ';'; word = next()) {
    if (word === '+' && words.at(-1) === '{}' && name === '-exec') return inBatches(search, words.slice(0, -1));
    words.push(word);
  }
  return function* ({ visit }): Run<boolean> {
    if (name === '-ok') {
      proc.printError(`< ${words[0]} ... ${visit.path} > ? `);
      if (!/^[yY]/.test((yield* proc.stdin.line()) ?? '')) return false;
    }
    proc.spend(words.join('').length * (1 + visit.path.length / 32));
    return (
      (yield* launch(
        proc,
        words.map((word) => word.replaceAll('{}', () => visit.path)),
      )) === 0
    );
  };
};

export const print = printing(
  () =>
    ({ visit }) =>
      `${visit.path}\n`,
);

export const ACTIONS: Readonly<Record<string, Primary>> = {
  '-print': print,
  '-print0': printing(
    () =>
      ({ visit }) =>
        `${visit.path}\0`,
  ),
  '-printf': printing((proc, next) => {
    const format = decodeEscapes(next(), 'printf').text;
    return (candidate) => formatted(proc, candidate, format);
  }),
  '-ls': printing((proc) => (candidate) => longListing(proc, candidate)),
  '-delete': remove,
  '-exec -ok': execute,
  '-prune':
    (search) =>
    ({ visit }) => {
      visit.skip ||= !search.contentsFirst;
      return true;
    },
  '-quit': (search) => () => {
    search.quitting = true;
    return true;
  },
};
