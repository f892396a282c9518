import type { Run } from '../../kernel/run.ts';
import type { Terminal } from '../../kernel/terminal.ts';
import { type Bytes, decodeUtf8, linesOf } from '../../text/bytes.ts';

/** Lets the player edit a draft that is in no file yet, and gives it as they last saved it. */
export function* editText(terminal: Terminal, path: Bytes, draft: Bytes): Run<Bytes> {
  let text = draft;
  for (let verb = 'Read'; ; verb = 'Wrote') {
    const message = `${verb} ${linesOf(text).length} lines`;
    const prompt = { flavour: 'nano', path: decodeUtf8(path), text: decodeUtf8(text), message, failed: false } as const;
    const answer = yield* terminal.edit(prompt);
    text = answer.text ?? text;
    if (answer.quit) return text;
  }
}
