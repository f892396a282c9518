import type { EpisodeEvent } from '#shared/events.ts';
import type { Size } from '#shared/line-editor/screen.ts';
import type { TerminalId } from '#shared/terminal.ts';

/** The size that a program such as `top` is drawing for, if one is. Other output wraps anew, but its screen cannot. */
export function fullScreenSize(events: readonly EpisodeEvent[], terminal: TerminalId | undefined): Size | null {
  let size: Size | null = null;
  let isFullScreen = false;
  for (const event of events) {
    if (event.type === 'input' && 'columns' in event.input && event.input.terminal === terminal) size = event.input;
    if (event.type === 'prompt' && event.terminal === terminal) isFullScreen = event.prompt.kind === 'keys';
  }
  return isFullScreen ? size : null;
}
