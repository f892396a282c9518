import type { HereDoc, Redirect, Redirection } from 'unbash';
import { NotSimulated } from '../errors.ts';
import type { Proc } from '../kernel/proc.ts';
import type { Run } from '../kernel/run.ts';
import { ContentStream, type Stream } from '../kernel/streams.ts';
import type { Bytes } from '../text/bytes.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { assign } from './assign.ts';
import { expandQuotedParts, expandString, expandText, expandWords } from './expand/words.ts';
import type { Shell } from './shell.ts';
import { openSocket, SOCKET_PATH } from './sockets.ts';

const OPEN_WORK = 25;
const FIRST_NAMED_DESCRIPTOR = 10;

class RedirectionError extends Error {}

/** Points a descriptor at a stream, or closes it. Gives the stream that was there, which the process still holds. */
export function replaceDescriptor(proc: Proc, fd: number, stream: Stream | undefined): Stream | undefined {
  const previous = proc.descriptors.get(fd);
  const descriptors = new Map(proc.descriptors);
  if (stream) descriptors.set(fd, stream);
  else descriptors.delete(fd);
  proc.descriptors = descriptors;
  return previous;
}

function* documentText(shell: Shell, { operator, delimiter, body }: HereDoc): Run<Bytes> {
  const text = operator === '<<-' ? body.text.replace(/(^|\n)\t+/g, '$1') : body.text;
  if (delimiter?.quoted) return text;
  return yield* text === body.text && body.parts ? expandQuotedParts(shell, body.parts) : expandString(shell, text);
}

/** The redirections of one command. Each descriptor holds its stream once, and so does each that is put aside here. */
export class Redirections {
  readonly #shell: Shell;
  readonly #replaced: { fd: number; previous: Stream | undefined }[] = [];

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  /** Says whether all of them worked. A failure has been reported. */
  *apply(redirections: readonly Redirection[]): Run<boolean> {
    try {
      for (const redirection of redirections) yield* this.#applyOne(redirection);
      return true;
    } catch (error) {
      if (!(error instanceof RedirectionError || error instanceof NotSimulated)) throw error;
      this.#shell.warn(error.message);
      return false;
    }
  }

  point(fd: number, stream: Stream | undefined): void {
    const { proc } = this.#shell;
    this.#replaced.push({ fd, previous: replaceDescriptor(proc, fd, stream && proc.hold(stream, fd)) });
  }

  undo(): void {
    const { proc } = this.#shell;
    for (const { fd, previous } of this.#replaced.splice(0).reverse()) {
      const stream = replaceDescriptor(proc, fd, previous);
      if (stream) proc.release(stream);
    }
  }

  /** Makes them last, as `exec` does. */
  keep(): void {
    for (const { previous } of this.#replaced.splice(0)) if (previous) this.#shell.proc.release(previous);
  }

  *#applyOne(redirection: Redirection): Run<void> {
    const shell = this.#shell;
    shell.spend(OPEN_WORK + shell.proc.descriptors.size);
    if (redirection.type === 'Redirect') return yield* this.#redirect(redirection);
    let text = '\n';
    if (redirection.type === 'HereDoc') text = yield* documentText(shell, redirection);
    else if (redirection.target) text = `${yield* expandText(shell, redirection.target)}\n`;
    this.#connect(redirection, new ContentStream([text]));
  }

  *#redirect(redirect: Redirect): Run<void> {
    const { operator, descriptor, target: word } = redirect;
    const [target, ...others] = word ? yield* expandWords(this.#shell, [word]) : [];
    const duplicates = operator.endsWith('&');
    if (target !== undefined && duplicates && /^(\d+-?|-)$/.test(target)) return this.#duplicate(redirect, target);
    if (target === undefined || others.length > 0 || (duplicates && (descriptor || operator === '<&'))) {
      throw new RedirectionError(`${word?.text}: ambiguous redirect`);
    }
    const stream = SOCKET_PATH.test(target)
      ? yield* openSocket(this.#shell, target)
      : attempt(() => this.#open(operator, target));
    if (stream instanceof Error) throw new RedirectionError(`${target}: ${stream.message}`);
    try {
      this.#connect(redirect, stream);
      if (operator.includes('&')) this.point(2, stream);
    } finally {
      this.#shell.proc.release(stream);
    }
  }

  #open(operator: Redirect['operator'], path: Bytes): Stream {
    const { proc, options } = this.#shell;
    if (operator === '<') return proc.openToRead(path);
    if (operator === '<>') throw new NotSimulated('opening a file to both read and write');
    if (operator.endsWith('>>')) return proc.openToWrite(path, 'append');
    if (options.has('noclobber') && operator !== '>|' && proc.files.peek(path)?.kind === 'file') {
      throw new RedirectionError(`${path}: cannot overwrite existing file`);
    }
    return proc.openToWrite(path, 'truncate');
  }

  #duplicate(redirect: Redirect, target: Bytes): void {
    if (target === '-') {
      this.#connect(redirect, undefined);
      return;
    }
    const fd = Number.parseInt(target, 10);
    const stream = this.#shell.proc.descriptors.get(fd);
    if (!stream) throw new RedirectionError(`${fd}: ${new SystemError('EBADF').message}`);
    this.#connect(redirect, stream);
    if (target.endsWith('-')) this.point(fd, undefined);
  }

  #connect({ descriptor, operator }: Redirection, stream: Stream | undefined): void {
    if (descriptor?.type === 'FileDescriptorVariable') this.#connectByName(descriptor.name, stream);
    else this.point(descriptor?.value ?? (operator.startsWith('<') ? 0 : 1), stream);
  }

  /** `{name}>file` picks a free descriptor, which outlives the command. */
  #connectByName(name: string, stream: Stream | undefined): void {
    const shell = this.#shell;
    let fd = stream ? FIRST_NAMED_DESCRIPTOR : Number(shell.variables.text(name));
    while (stream && shell.proc.descriptors.has(fd)) fd++;
    if (stream) assign(shell, name, String(fd));
    const lasting = new Redirections(shell);
    lasting.point(fd, stream);
    lasting.keep();
  }
}
