import type { EpisodeEvent } from '#shared/events.ts';
import type { Size } from '#shared/line-editor/screen.ts';
import type { TerminalId } from '#shared/terminal.ts';

/** The room that programs such as `top` drew for. Ordinary output wraps anew, but their screens cannot. */
export function fullScreenSize(events: readonly EpisodeEvent[]): Size | null {
  const sizes = new Map<TerminalId, Size>();
  const drawnFor = new Set<Size>();
  for (const event of events) {
    if (event.type === 'input' && 'columns' in event.input) sizes.set(event.input.terminal, event.input);
    const size = event.type === 'prompt' && event.prompt.kind === 'keys' && sizes.get(event.terminal);
    if (size) drawnFor.add(size);
  }
  if (drawnFor.size === 0) return null;
  const most = (side: keyof Size): number => Math.max(...Array.from(drawnFor, (size) => size[side]));
  return { columns: most('columns'), rows: most('rows') };
}
