import { create } from 'zustand';
import type { Responses, Settings } from '#shared/api.ts';
import { call } from './api.ts';

type Stored = Responses['settings.get'];

interface SettingsState extends Stored {
  /** The theme in use, once `system` has been looked up. */
  scheme: 'dark' | 'light';
  /** The font size in use. It is smaller in a narrow window, so that 80 columns still fit. */
  terminalSize: number;
  /** Large type for a room. It lasts until the app is closed. */
  projecting: boolean;
}

const prefersLight = matchMedia('(prefers-color-scheme: light)');
const narrowWindow = matchMedia('(width < 1180px)');
const NARROW_WINDOW_SHRINKS_PX = 2;
const PROJECTOR_GROWS_PX = 6;
const PROJECTOR_KEY = 'projecting';

/** These first values are seen only if the stored ones cannot be read. */
export const useSettings = create<SettingsState>(() => ({
  playerName: '',
  theme: 'dark',
  fontSize: 14,
  screenReader: false,
  dataFolder: '',
  scheme: 'dark',
  terminalSize: 14,
  projecting: false,
}));

function apply(settings: Stored): void {
  const system = prefersLight.matches ? 'light' : 'dark';
  const scheme = settings.theme === 'system' ? system : settings.theme;
  const projecting = sessionStorage.getItem(PROJECTOR_KEY) === 'true';
  const usualSize = settings.fontSize - (narrowWindow.matches ? NARROW_WINDOW_SHRINKS_PX : 0);
  const terminalSize = usualSize + (projecting ? PROJECTOR_GROWS_PX : 0);
  document.documentElement.toggleAttribute('data-projector', projecting);
  document.documentElement.dataset.theme = scheme;
  document.documentElement.style.setProperty('--terminal-size', `${terminalSize}px`);
  useSettings.setState({ ...settings, scheme, terminalSize, projecting });
}

export function setProjecting(projecting: boolean): void {
  sessionStorage.setItem(PROJECTOR_KEY, String(projecting));
  apply(useSettings.getState());
}

export async function loadSettings(): Promise<void> {
  for (const query of [prefersLight, narrowWindow])
    query.addEventListener('change', () => apply(useSettings.getState()));
  apply(await call('settings.get', {}));
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  apply(await call('settings.set', change));
}

/** A design token's value, for the canvas and the terminal, which cannot read CSS variables. */
export function token(name: `--${string}`): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}
