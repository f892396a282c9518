import * as Dialog from '@radix-ui/react-dialog';
import { Command } from 'cmdk';
import { Ear, type LucideIcon, Play, Route, Siren, SunMoon } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { ownSideOf, useMatch } from '../arena/live-match.ts';
import { loadCatalogue } from '../drills/catalogue.ts';
import { paletteActions } from '../playing/actions.ts';
import { leaveEpisode, startEpisode, useCurrent } from '../playing/current.ts';
import { useLoaded } from './api.ts';
import { navigate, useRoute } from './navigation.ts';
import { reportError } from './notices.ts';
import { PLACES } from './places.ts';
import { useProjectorAction } from './projector.ts';
import { changeSettings, useSettings } from './settings.ts';

export interface Action {
  label: string;
  icon: LucideIcon;
  shortcut?: string;
  run(): void;
}

const usePalette = create(() => ({ open: false }));

export function openPalette(): void {
  usePalette.setState({ open: true });
}

function onShortcut(event: KeyboardEvent): void {
  if (!event.ctrlKey && !event.metaKey) return;
  const key = event.key.toLowerCase();
  // In the shell and the editors Ctrl-K cuts text.
  const inTerminal = event.target instanceof Element && event.target.closest('.terminal-area') !== null;
  if (event.shiftKey ? key !== 'p' : key !== 'k' || inTerminal) return;
  event.preventDefault();
  event.stopPropagation();
  openPalette();
}

function useActionGroups(): [heading: string, actions: Action[]][] {
  const { episode } = useCurrent();
  const playing = useRoute(({ route }) => route.screen === 'playing');
  const theme = useSettings(({ scheme }) => (scheme === 'dark' ? 'light' : 'dark'));
  const drills = useLoaded(loadCatalogue).value?.drills ?? [];
  const back = { label: 'Back to the incident', icon: Siren, run: () => navigate({ screen: 'playing' }) };
  const incident = episode && (playing ? paletteActions(episode) : [back]);
  const match = useMatch((state) => state.match);
  const own = useRoute(({ route }) => route.screen === 'match') && match && ownSideOf(match);
  const inMatch = own ? paletteActions(own).filter(({ run }) => run !== leaveEpisode) : [];
  const places = PLACES.map(({ screen, label, icon }) => ({ label, icon, run: () => navigate({ screen }) }));
  const paths = { label: 'Learning paths', icon: Route, run: () => navigate({ screen: 'learning' }) };
  const practise = drills.map(({ id, title }) => ({
    label: `Practise: ${title}`,
    icon: Play,
    run: () => startEpisode({ drill: id, mode: 'practice' }),
  }));
  const projector = useProjectorAction();
  const switchTheme = {
    label: `Use the ${theme} theme`,
    icon: SunMoon,
    run: () => changeSettings({ theme }).catch(reportError),
  };
  const screenReader = useSettings((settings) => settings.screenReader);
  const switchReader = {
    label: `Turn screen-reader mode ${screenReader ? 'off' : 'on'}`,
    icon: Ear,
    run: () => changeSettings({ screenReader: !screenReader }).catch(reportError),
  };
  return [
    ['Incident', incident ?? []],
    ['Match', inMatch],
    ['Go to', [...places, paths]],
    ['Appearance', [switchTheme, projector, switchReader]],
    ['Drills', playing || own ? [] : practise],
  ];
}

function Choices({ choose }: { choose(action: Action): void }): ReactNode {
  const groups = useActionGroups().filter(([, actions]) => actions.length > 0);
  return (
    <Command label="Type a command" loop vimBindings={false}>
      <Command.Input placeholder="Type a command…" />
      <Command.List>
        <Command.Empty>No command matches. Try a screen or a drill’s title.</Command.Empty>
        {groups.map(([heading, actions]) => (
          <Command.Group key={heading} heading={heading}>
            {actions.map((action) => (
              <Command.Item key={action.label} value={action.label} onSelect={() => choose(action)}>
                <action.icon />
                {action.label}
                {action.shortcut && <kbd>{action.shortcut}</kbd>}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}

export function Palette(): ReactNode {
  const { open } = usePalette();
  const opener = useRef<Element | null>(null);
  const chosen = useRef<Action | null>(null);

  useEffect(() => {
    window.addEventListener('keydown', onShortcut, true);
    return () => window.removeEventListener('keydown', onShortcut, true);
  }, []);

  function choose(action: Action): void {
    chosen.current = action;
    usePalette.setState({ open: false });
  }

  function onOpened(): void {
    opener.current = document.activeElement;
    chosen.current = null;
  }

  /** The action runs last, so that it has the final say on where the focus goes. */
  function onClosed(): void {
    if (opener.current instanceof HTMLElement) opener.current.focus();
    chosen.current?.run();
  }

  return (
    <Dialog.Root open={open} onOpenChange={(next) => usePalette.setState({ open: next })}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className="palette"
          aria-describedby={undefined}
          onOpenAutoFocus={onOpened}
          onCloseAutoFocus={onClosed}
        >
          <Dialog.Title className="visually-hidden">Command palette</Dialog.Title>
          <Choices choose={choose} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
