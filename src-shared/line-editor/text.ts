const segmenter = new Intl.Segmenter();

/** Splits text into what a reader sees as single characters. */
export function graphemes(text: string): string[] {
  if (/^[ -~\n]*$/.test(text)) return [...text];
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function graphemeBefore(text: string, index: number): string {
  return segmenter.segment(text).containing(index - 1)?.segment ?? '';
}

export function graphemeAt(text: string, index: number): string {
  return segmenter.segment(text).containing(index)?.segment ?? '';
}

/** Drops the control characters through which pasted or completed text could drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '');
}
