import { Presentation } from 'lucide-react';
import type { Action } from './palette.tsx';
import { setProjecting, useSettings } from './settings.ts';

export const PROJECTOR_SHORTCUT = 'Ctrl+Shift+L';

function toggleProjector(): void {
  setProjecting(!useSettings.getState().projecting);
}

export function useProjectorAction(): Action {
  const projecting = useSettings((settings) => settings.projecting);
  const label = projecting ? 'Leave projector mode' : 'Projector mode: large type';
  return { label, icon: Presentation, shortcut: PROJECTOR_SHORTCUT, run: toggleProjector };
}

/** It listens before a terminal or an editor can take the key. */
export function followProjectorShortcut(): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || !event.shiftKey || event.key.toLowerCase() !== 'l') return;
    event.preventDefault();
    event.stopPropagation();
    toggleProjector();
  };
  window.addEventListener('keydown', onKeyDown, true);
}
