/** Two such parts fit the 255 bytes of a file's name. */
const PART_CHARACTERS = 30;

/** A file's name from what people wrote. Only letters and digits are kept, so it is never a path or an option. */
export function fileNameOf(parts: string[], extension: string): string {
  const plain = parts.map((part) =>
    [...(part.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-')].slice(0, PART_CHARACTERS).join(''),
  );
  return `${plain.filter(Boolean).join('-') || 'assignment'}.${extension}`;
}
