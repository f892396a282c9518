import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run, Signalled } from '../../kernel/run.ts';
import { FileReader } from '../../kernel/streams.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { takeRest } from './portions.ts';

const POLL_WORK = 20;

export interface Followed {
  path: Bytes;
  /** Unset while there is no such file. */
  input: Reader | undefined;
}

export interface Following {
  byName: boolean;
  /** Keep trying a file that cannot be opened. */
  retry: boolean;
  intervalMs: number;
  pid: number | undefined;
  /** Called before each piece of output. */
  announce(file: Followed): void;
}

/** Lets go of a file that its name no longer leads to, and opens the one that it does. */
function reopen(proc: Proc, file: Followed, retry: boolean): void {
  const { path, input } = file;
  const inode = proc.files.peek(path);
  if (inode?.number === input?.stream.file?.inode || inode?.kind === 'directory' || inode?.generated) return;
  input?.close();
  const opened = attempt(() => proc.open(path));
  file.input = opened instanceof SystemError ? undefined : opened;
  if (!(opened instanceof SystemError)) {
    proc.warn(`'${path}' has ${input ? 'been replaced' : 'appeared'};  following new file`);
  } else if (input) {
    proc.warn(retry ? `'${path}' has become inaccessible: ${opened.message}` : `${path}: ${opened.message}`);
  }
}

function* printNews(proc: Proc, file: Followed, how: Following): Run<void> {
  const stream = file.input?.stream;
  const size = stream && proc.inodeOf(stream)?.size;
  if (!file.input || !(stream instanceof FileReader) || size === undefined) return;
  if (size < stream.offset) {
    proc.warn(`${file.path}: file truncated`);
    stream.offset = 0;
  }
  yield* takeRest(file.input, (segment) => {
    how.announce(file);
    proc.print(segment);
  });
}

/** Prints what is added to the files until the process `how.pid` ends, or for ever. */
export function* follow(proc: Proc, files: readonly Followed[], how: Following): Run<void> {
  for (;;) {
    const live = files.filter((file) => file.input || how.retry);
    if (live.length === 0) throw new CommandError('no files remaining');
    const isLastLook = how.pid !== undefined && !proc.host.processes.has(how.pid);
    for (const file of live) {
      proc.spend(POLL_WORK);
      yield* printNews(proc, file, how);
      if (file.path === '-' || (file.input && !how.byName)) continue;
      reopen(proc, file, how.retry);
      yield* printNews(proc, file, how);
    }
    if (isLastLook) return;
    yield* proc.sleep(how.intervalMs, how.pid === undefined ? 'follow' : 'sleep');
    if (proc.stream(1).broken) throw new Signalled('PIPE');
  }
}
