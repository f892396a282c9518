import { useEffect, useEffectEvent } from 'react';
import { fasterThan, slowerThan } from '#shared/pace.ts';
import type { Playback } from './use-playback.ts';

export interface Shortcut {
  /** As `keyOf` names them. The first is the one that is shown. */
  keys: string[];
  label: string;
  run(): void;
}

const JUMP_MS = 30_000;
const NAMES: Record<string, string> = { ' ': 'Space', ArrowLeft: '←', ArrowRight: '→' };
const TAKES_TEXT = 'select, input:not([type=range], [type=checkbox]), textarea:not(.xterm-helper-textarea)';

/** Shift is named only where it does not already choose the character. AltGr does choose it. */
function keyOf(event: KeyboardEvent): string {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  const isLetter = /^[a-z]$/i.test(key);
  const name = NAMES[key] ?? (isLetter ? key.toUpperCase() : key);
  const chooses = event.getModifierState('AltGraph');
  const held = [
    !chooses && (ctrlKey || metaKey) && 'Ctrl',
    !chooses && altKey && isLetter && 'Alt',
    shiftKey && (isLetter || key.length > 1) && 'Shift',
  ];
  return [...held.filter(Boolean), name].join('+');
}

function isTaken(target: Element, key: string): boolean {
  if (target.closest('[role=dialog]')) return true;
  if (key.startsWith('Ctrl+')) return false;
  if (target.closest(TAKES_TEXT)) return true;
  if (key === 'Space') return target.closest('button, summary, [type=checkbox]') !== null;
  if (key.startsWith('Page')) return target.closest('.scroll-region') !== null;
  return /←|→|Home|End/.test(key) && target.closest('[role=tab], [role=separator]') !== null;
}

export function useShortcuts(shortcuts: Shortcut[]): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const key = keyOf(event);
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut || (event.target instanceof Element && isTaken(event.target, key))) return;
    event.preventDefault();
    shortcut.run();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}

export function playbackShortcuts(playback: Playback): Shortcut[] {
  const { position, speed, setSpeed, seek } = playback;
  return [
    { keys: ['Space'], label: 'Play or pause', run: playback.toggle },
    { keys: ['←'], label: 'Step back', run: playback.back },
    { keys: ['→'], label: 'Step forward', run: playback.forward },
    { keys: ['Shift+←'], label: 'Back 30 seconds', run: () => seek(position.at - JUMP_MS) },
    { keys: ['Shift+→'], label: 'Forward 30 seconds', run: () => seek(position.at + JUMP_MS) },
    { keys: ['Home'], label: 'Go to the start', run: playback.toStart },
    { keys: ['End'], label: 'Go to the end', run: playback.toEnd },
    { keys: ['-'], label: 'Slower', run: () => setSpeed(slowerThan(speed)) },
    { keys: ['+', '='], label: 'Faster', run: () => setSpeed(fasterThan(speed)) },
    { keys: ['I'], label: 'Skip idle time, or not', run: () => playback.setSkipsIdle(!playback.skipsIdle) },
  ];
}
