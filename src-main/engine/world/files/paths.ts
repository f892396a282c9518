import type { Bytes } from '../../text/bytes.ts';

export const joinPath = (directory: Bytes, name: Bytes): Bytes =>
  directory.endsWith('/') ? directory + name : `${directory}/${name}`;

export const namesIn = (path: Bytes): Bytes[] => path.split('/').filter((name) => name !== '');

/** An absolute path with no `.` or `..`, worked out from the text alone. */
export function absolutePath(cwd: Bytes, path: Bytes): Bytes {
  const names: Bytes[] = [];
  for (const name of namesIn(path.startsWith('/') ? path : `${cwd}/${path}`)) {
    if (name === '..') names.pop();
    else if (name !== '.') names.push(name);
  }
  return `/${names.join('/')}`;
}

function withoutFinalSlashes(path: Bytes): Bytes {
  let end = path.length;
  while (end > 1 && path[end - 1] === '/') end--;
  return path.slice(0, end);
}

export function baseName(path: Bytes): Bytes {
  const trimmed = withoutFinalSlashes(path);
  return trimmed === '/' ? '/' : trimmed.slice(trimmed.lastIndexOf('/') + 1);
}

export function directoryName(path: Bytes): Bytes {
  const slash = withoutFinalSlashes(path).lastIndexOf('/');
  return slash < 0 ? '.' : withoutFinalSlashes(path.slice(0, slash + 1));
}

/** Whether an absolute path is `directory` or lies below it. */
export const isWithin = (path: Bytes, directory: Bytes): boolean =>
  path === directory || path.startsWith(joinPath(directory, ''));
