import {
  ArrowRightLeft,
  BookOpen,
  Bot,
  CircleCheck,
  FlagOff,
  Forward,
  Hourglass,
  Keyboard,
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

/** Everything that has a button on the playing screen. What the drill's mode or the person's seat rules out is null. */
interface Actions
  extends Record<'briefing' | 'leave' | 'nextTab' | 'find', Action>,
    Record<'update' | 'escalate' | 'diagnose' | 'resolve' | 'giveUp' | 'newTab' | 'closeTab', Action | null>,
    Record<'hint' | 'answer' | 'wait' | 'pause' | 'delegate' | 'keyboard', Action | null> {}

function keyboardAction(episode: LiveEpisode): Action | null {
  if (!episode.isWatched || episode.briefing.contest) return null;
  const shortcut = 'Ctrl+Shift+K';
  return episode.store.getState().crew?.status === 'taken'
    ? { label: 'Hand it back', icon: Bot, shortcut, run: () => episode.direct({ order: 'play' }) }
    : { label: 'Take the keyboard', icon: Keyboard, shortcut, run: () => episode.direct({ order: 'take' }) };
}

export function actionsOf(episode: LiveEpisode): Actions {
  const { mode, clock, question, seats, contest } = episode.briefing;
  const { paused, scene } = episode.store.getState();
  const seat = episode.shownTab?.seat ?? 'solo';
  const typed = (action: Action, isOffered = true): Action | null => (isOffered && episode.holds(seat) ? action : null);
  const leads = seat === seats[0];

  function wait(): void {
    void episode.send({ kind: 'wait', ms: WAIT_SECONDS * 1000 });
    episode.focusTerminal();
  }

  function resolve(): void {
    // In practice a failed resolve costs nothing, so there is nothing to confirm.
    if (mode === 'practice' && !contest) episode.incident('resolve');
    else episode.open('resolve');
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
    hint: typed({ label: 'Hint', icon: Lightbulb, run: () => episode.incident('hint') }, mode !== 'exam'),
    update: typed({ label: 'Update', icon: Megaphone, run: () => episode.open('update') }, leads),
    escalate: typed({ label: 'Escalate', icon: PhoneCall, run: () => episode.open('escalate') }, leads),
    diagnose: typed({ label: 'Diagnose', icon: Stethoscope, run: () => episode.open('diagnose') }, leads),
    answer: typed(
      { label: 'Answer', icon: MessageSquareReply, run: () => episode.open('answer') },
      leads && question !== null,
    ),
    resolve: typed({ label: 'Resolve', icon: CircleCheck, run: resolve }, leads),
    delegate: typed(
      { label: 'Delegate', icon: Forward, shortcut: 'Ctrl+Shift+D', run: () => episode.open('delegate') },
      seats.length > 1 && (leads || seat === scene.floor),
    ),
    keyboard: keyboardAction(episode),
    wait: typed({ label: `Wait ${WAIT_SECONDS} s`, icon: Hourglass, run: wait }, clock === 'turn'),
    pause:
      clock === 'live' ? { label: paused ? 'Continue' : 'Pause', icon: paused ? Play : Pause, run: togglePause } : null,
    giveUp: typed({ label: 'Give up', icon: FlagOff, run: () => episode.open('giveup') }, leads),
    leave: { label: 'Leave', icon: LogOut, run: leaveEpisode },
    newTab: typed({ label: 'New terminal', icon: Plus, shortcut: 'Ctrl+Shift+T', run: newTab }),
    closeTab: typed({ label: 'Close terminal', icon: X, shortcut: 'Ctrl+Shift+W', run: () => episode.closeTab() }),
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
