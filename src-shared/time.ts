/** A time since the page, as `T+04:12`; from an hour on, as `T+1:04:12`. */
export function clockTime(at: number): string {
  const seconds = Math.floor(Math.abs(at) / 1000);
  const hours = Math.floor(seconds / 3600);
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, '0'));
  return `T${at < 0 ? '-' : '+'}${hours > 0 ? `${hours}:` : ''}${rest.join(':')}`;
}
