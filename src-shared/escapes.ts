const CONTROL_SEQUENCE = String.raw`\x1b\[[0-?]*[ -/]*[@-~]`;
/** An operating system command or another string for the terminal: it can set the title or write the clipboard. */
const CONTROL_STRING = String.raw`\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)`;
const CONTROL_CHARACTER = String.raw`[\x00-\x08\x0b-\x1f\x7f-\x9f]`;
const CONTROL = new RegExp(`${CONTROL_SEQUENCE}|${CONTROL_STRING}|\\x1b[()]?[0-~]|${CONTROL_CHARACTER}`, 'g');

/** Colours, cursor moves, erasing on the screen, the cursor's visibility and the alternate screen. */
const DRAWING = /^(?:[\b\r]|\x1b\[(?:[\d;:]*m|[\d;]*[A-HKdf]|[012]?J|\?(?:25|1049)[hl]))$/;
const UNFINISHED = /\x1b(?:\[[0-?]{0,64})?$/;

/** The text without anything that a terminal would act on, but for tabs and line feeds. */
export function plainText(text: string): string {
  return text.replace(CONTROL, '');
}

/** The text with each character that a terminal would act on written out, as in `\x1b`. */
export function visibleText(text: string): string {
  const writtenOut = (control: string): string => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return text.replaceAll('\r\n', '\n').replace(new RegExp(CONTROL_CHARACTER, 'g'), writtenOut);
}

/** Lets simulated output colour text and move the cursor on a real terminal, and nothing more. */
export function drawingOnly(text: string): string {
  return text.replace(CONTROL, (control) => (DRAWING.test(control) ? control : ''));
}

/** `drawingOnly` for a stream, in which a sequence may arrive in two pieces. */
export class DrawingFilter {
  #held = '';

  pass(piece: string): string {
    const text = this.#held + piece;
    this.#held = UNFINISHED.exec(text)?.[0] ?? '';
    return drawingOnly(text.slice(0, text.length - this.#held.length));
  }
}

/** JSON that is safe to print: `JSON.stringify` leaves the eight-bit controls as they are. */
export function jsonText(value: unknown): string {
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escaped)}\n`;
}
