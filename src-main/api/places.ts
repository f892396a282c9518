import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** This file is two folders deep both as a source and in the build. */
export const RESOURCES = join(import.meta.dirname, '../../resources');

export function defaultDataFolder(): string {
  return resolve(process.env.BROWNOUT_HOME || envPaths('brownout', { suffix: '' }).data);
}
