import * as Tabs from '@radix-ui/react-tabs';
import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from '../components/button.tsx';

export type DrawerTab = 'transcript' | 'notes';

const FIRST_FIELD = 'input[type=search], .notes-pane > :first-child textarea';

interface DrawerProps {
  tab: DrawerTab;
  /** Each new value puts the keyboard in the tab's first field. */
  focusRequests: number;
  transcript: ReactNode;
  notes: ReactNode;
  onTab(tab: DrawerTab | null): void;
}

/** The transcript and the notes, beside the panels or, in a narrow window, over them. */
export function Drawer({ tab, focusRequests, transcript, notes, onTab }: DrawerProps): ReactNode {
  const root = useRef<HTMLElement>(null);
  useEffect(() => {
    const field = root.current?.querySelector<HTMLInputElement | HTMLTextAreaElement>(FIRST_FIELD);
    (field ?? root.current)?.focus();
    if (field instanceof HTMLInputElement) field.select();
    else field?.setSelectionRange(field.value.length, field.value.length);
  }, [focusRequests]);

  /** The first Escape gives the keys back to the replay, and the second closes the drawer. */
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.defaultPrevented) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.target instanceof Element && event.target.matches('input, textarea')) root.current?.focus();
    else onTab(null);
  }

  return (
    <aside ref={root} className="drawer" aria-label="Transcript and notes" tabIndex={-1} onKeyDown={onKeyDown}>
      <Tabs.Root
        className="pane log-pane"
        value={tab}
        onValueChange={(next) => onTab(next === 'notes' ? next : 'transcript')}
      >
        <div className="pane-header">
          <Tabs.List className="tabs grow" aria-label="Transcript and notes">
            <Tabs.Trigger value="transcript">Transcript</Tabs.Trigger>
            <Tabs.Trigger value="notes">Notes</Tabs.Trigger>
          </Tabs.List>
          <IconButton icon={X} label="Close the side panel" shortcut="Esc" onClick={() => onTab(null)} />
        </div>
        <Tabs.Content value={tab} tabIndex={-1}>
          {tab === 'transcript' ? transcript : notes}
        </Tabs.Content>
      </Tabs.Root>
    </aside>
  );
}
