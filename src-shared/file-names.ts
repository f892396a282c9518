/** Two such parts fit the 255 bytes of a file's name. */
const PART_CHARACTERS = 30;

/** Only letters and digits are kept of what a person wrote, so it is never a path or an option. */
export const namePartOf = (text: string): string =>
  [...(text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-')].slice(0, PART_CHARACTERS).join('');

export function fileNameOf(parts: string[], extension: string): string {
  return `${parts.map(namePartOf).filter(Boolean).join('-') || 'assignment'}.${extension}`;
}
