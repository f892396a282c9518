import {
  ArrowRightLeft,
  BookOpen,
  CircleCheck,
  FlagOff,
  Hourglass,
  Lightbulb,
  LogOut,
  Megaphone,
  MessageSquareReply,
  Pause,
  PhoneCall,
  Play,
  Plus,
  Search,
  Stethoscope,
  X,
} from 'lucide-react';
import type { Action } from '../app/palette.tsx';
import { leaveEpisode } from './current.ts';
import type { LiveEpisode } from './live-episode.ts';

const WAIT_SECONDS = 30;

/** Everything that has a button on the playing screen. What the drill's mode rules out is null. */
interface Actions
  extends Record<'briefing' | 'update' | 'escalate' | 'diagnose', Action>,
    Record<'resolve' | 'giveUp' | 'leave' | 'newTab' | 'closeTab' | 'nextTab' | 'find', Action>,
    Record<'hint' | 'answer' | 'wait' | 'pause', Action | null> {}

export function actionsOf(episode: LiveEpisode): Actions {
  const { mode, clock, question } = episode.briefing;
  const { paused } = episode.store.getState();

  function wait(): void {
    void episode.send({ kind: 'wait', ms: WAIT_SECONDS * 1000 });
    episode.focusTerminal();
  }

  function newTab(): void {
    episode.openTab();
    episode.focusTerminal();
  }

  function togglePause(): void {
    episode.setPaused(!paused);
    episode.focusTerminal();
  }

  return {
    briefing: { label: 'Briefing', icon: BookOpen, run: () => episode.open('briefing') },
    hint: mode === 'exam' ? null : { label: 'Hint', icon: Lightbulb, run: () => episode.incident('hint') },
    update: { label: 'Update', icon: Megaphone, run: () => episode.open('update') },
    escalate: { label: 'Escalate', icon: PhoneCall, run: () => episode.open('escalate') },
    diagnose: { label: 'Diagnose', icon: Stethoscope, run: () => episode.open('diagnose') },
    answer: question === null ? null : { label: 'Answer', icon: MessageSquareReply, run: () => episode.open('answer') },
    resolve: {
      label: 'Resolve',
      icon: CircleCheck,
      // In practice a failed resolve costs nothing, so there is nothing to confirm.
      run: () => (mode === 'practice' ? episode.incident('resolve') : episode.open('resolve')),
    },
    wait: clock === 'turn' ? { label: `Wait ${WAIT_SECONDS} s`, icon: Hourglass, run: wait } : null,
    pause:
      clock === 'live' ? { label: paused ? 'Continue' : 'Pause', icon: paused ? Play : Pause, run: togglePause } : null,
    giveUp: { label: 'Give up', icon: FlagOff, run: () => episode.open('giveup') },
    leave: { label: 'Leave', icon: LogOut, run: leaveEpisode },
    newTab: { label: 'New terminal', icon: Plus, shortcut: 'Ctrl+Shift+T', run: newTab },
    closeTab: { label: 'Close terminal', icon: X, shortcut: 'Ctrl+Shift+W', run: () => episode.closeTab() },
    nextTab: {
      label: 'Next terminal',
      icon: ArrowRightLeft,
      shortcut: 'Ctrl+PageDown',
      run: () => episode.cycleTabs(1),
    },
    find: {
      label: 'Search the scrollback',
      icon: Search,
      shortcut: 'Ctrl+Shift+F',
      run: () => episode.setFinding(true),
    },
  };
}

export function paletteActions(episode: LiveEpisode): Action[] {
  return Object.values(actionsOf(episode)).filter((action) => action !== null);
}

/** Runs the action whose shortcut this is, before the terminal can take the key. */
export function runShortcut(episode: LiveEpisode, event: KeyboardEvent): void {
  if (!event.ctrlKey || episode.store.getState().dialog !== null) return;
  const pressed = `ctrl+${event.shiftKey ? 'shift+' : ''}${event.key.toLowerCase()}`;
  const action = paletteActions(episode).find(({ shortcut }) => shortcut?.toLowerCase() === pressed);
  if (action) action.run();
  else if (pressed === 'ctrl+pageup') episode.cycleTabs(-1);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
