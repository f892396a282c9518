import type { ITerminalOptions, ITheme } from '@xterm/xterm';
import { token, useSettings } from '../app/settings.ts';

function theme(): ITheme {
  const [red, green, yellow] = [token('--bad'), token('--good'), token('--warn')];
  const [blue, magenta, cyan] = [token('--accent'), token('--violet'), token('--teal')];
  return {
    background: token('--terminal'),
    foreground: token('--text'),
    cursor: token('--text'),
    cursorAccent: token('--terminal'),
    selectionBackground: token('--selection'),
    scrollbarSliderBackground: token('--line-strong'),
    brightBlack: token('--muted'),
    ...{ red, green, yellow, blue, magenta, cyan },
    ...{ brightRed: red, brightGreen: green, brightYellow: yellow },
    ...{ brightBlue: blue, brightMagenta: magenta, brightCyan: cyan },
  };
}

/** The terminal options that follow the settings. */
export function appearance(): ITerminalOptions {
  return {
    theme: theme(),
    fontFamily: token('--mono'),
    fontSize: useSettings.getState().terminalSize,
    lineHeight: 1.05,
    minimumContrastRatio: 4.5,
    screenReaderMode: useSettings.getState().screenReader,
  };
}
