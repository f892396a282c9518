import type { ImportReport } from '#shared/class.ts';
import { BUNDLE_BYTES } from '#shared/limits.ts';
import { readBundle } from '../../history/bundles/bundle.ts';
import { reported, UserError } from '../errors.ts';
import { readBytes } from '../files.ts';
import { YAML } from '../library.ts';
import type { Workspace } from '../workspace.ts';
import { OPEN_IN_THE_APP } from './assignments-file.ts';

/** Never throws, so that one bad file does not stop a batch. */
export function importBundle({ history }: Workspace, file: string, read: () => Buffer): ImportReport {
  try {
    return { file, ...history.imports.take(readBundle(read())), error: null };
  } catch (error) {
    return { file, added: [], updated: [], known: [], marked: [], error: reported(error) };
  }
}

export function importFile(workspace: Workspace, path: string): ImportReport {
  return importBundle(workspace, path, () => {
    if (YAML.test(path)) throw new UserError(`It is not a bundle. ${OPEN_IN_THE_APP}`);
    return readBytes(path, BUNDLE_BYTES);
  });
}
