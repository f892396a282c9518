import type { Bytes } from '../../text/bytes.ts';
import { compareBytes } from '../../text/bytes.ts';
import { hasWildcards, matchesGlob } from '../../text/glob.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { ShellError } from '../flow.ts';
import type { Shell } from '../shell.ts';
import { type Piece, patternOfPieces, refuseIfTooMany, textOfPieces } from './pieces.ts';

const LOOKUP_WORK = 20;
const NAME_WORK = 5;

/** `directory` is empty or ends in a slash. */
function namesMatching(shell: Shell, directory: Bytes, pattern: Bytes): Bytes[] {
  const { options, spend } = shell;
  const names = attempt(() => shell.quietFiles.list(directory || '.'));
  spend(LOOKUP_WORK + (names instanceof SystemError ? 3 * LOOKUP_WORK : names.length * NAME_WORK));
  if (names instanceof SystemError) return [];
  const showsHidden = options.has('dotglob') || /^\\?\./.test(pattern);
  const how = { ignoreCase: options.has('nocaseglob'), extended: options.has('extglob'), spend };
  return names.filter((name) => (showsHidden || !name.startsWith('.')) && matchesGlob(pattern, name, how));
}

/** A directory and all those below it, for `**`. Symbolic links are not followed. */
function directoriesUnder(shell: Shell, top: Bytes): Bytes[] {
  const directories = [top];
  for (const directory of directories) {
    for (const name of namesMatching(shell, directory, '*')) {
      shell.spend(LOOKUP_WORK);
      if (shell.quietFiles.peek(directory + name, false)?.kind === 'directory')
        directories.push(`${directory}${name}/`);
    }
  }
  return directories;
}

function extend(shell: Shell, directory: Bytes, pattern: Bytes, isLast: boolean): Bytes[] {
  const ending = isLast ? '' : '/';
  if (pattern === '**' && shell.options.has('globstar')) {
    const directories = directoriesUnder(shell, directory);
    return isLast ? [directory, ...directories.flatMap((below) => extend(shell, below, '*', true))] : directories;
  }
  if (hasWildcards(pattern, shell.options.has('extglob'))) {
    return namesMatching(shell, directory, pattern).map((name) => directory + name + ending);
  }
  const path = directory + pattern.replace(/\\(.)/gs, '$1') + ending;
  shell.spend(LOOKUP_WORK);
  if (!isLast) return [path];
  const found = shell.quietFiles.peek(path, pattern === '');
  return found && (pattern !== '' || found.kind === 'directory') ? [path] : [];
}

function pathsMatching(shell: Shell, pattern: Bytes): Bytes[] {
  const steps = pattern.split('/');
  let paths = [''];
  for (const [index, step] of steps.entries()) {
    paths = paths.flatMap((directory) => extend(shell, directory, step, index === steps.length - 1));
    refuseIfTooMany(paths.length);
  }
  return paths.filter((path) => path !== '').sort(compareBytes);
}

/** Adds a field as it is, or the paths that its wildcards match. */
export function addPathnames(shell: Shell, field: readonly Piece[], fields: Bytes[]): void {
  const { options } = shell;
  const mayBeWild = field.some(({ kind, text }) => kind !== 'quoted' && /[*?[(]/.test(text)) && !options.has('noglob');
  const pattern = mayBeWild ? patternOfPieces(field) : '';
  shell.spend(pattern.length);
  if (!mayBeWild || !hasWildcards(pattern, options.has('extglob'))) {
    fields.push(textOfPieces(field));
    return;
  }
  const paths = pathsMatching(shell, pattern);
  for (const path of paths) fields.push(path);
  if (paths.length > 0) return;
  if (options.has('failglob')) throw new ShellError(`no match: ${textOfPieces(field)}`);
  if (!options.has('nullglob')) fields.push(textOfPieces(field));
}
