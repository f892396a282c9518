import { InodeTable } from './files/inode-table.ts';

/** A deep copy of plain data that shares every frozen object with the original. */
export function copyData<Data>(data: Data): Data {
  if (typeof data !== 'object' || data === null || Object.isFrozen(data)) return data;
  if (Array.isArray(data)) return data.map(copyData) as Data;
  if (data instanceof InodeTable) return data.copy() as Data;
  if (data instanceof Set) return new Set(data) as Data;
  if (data instanceof Map) {
    const copy = new Map<unknown, unknown>();
    for (const [key, value] of data) copy.set(key, copyData(value));
    return copy as Data;
  }
  const copy = { ...data };
  for (const key in copy) {
    const value = copy[key];
    if (typeof value === 'object') copy[key] = copyData(value);
  }
  return copy;
}
