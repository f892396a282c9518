import { type ReactNode, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { draftKey } from '../editor/drafts.ts';
import { Nano } from '../editor/nano.tsx';
import { Vi } from '../editor/vi.tsx';
import { shownTab } from '../episode/scene.ts';
import { FindBar } from '../terminal/find-bar.tsx';
import { TerminalPane } from '../terminal/terminal-pane.tsx';
import { ActionButton } from './action-button.tsx';
import { actionsOf } from './actions.ts';
import type { LiveEpisode } from './live-episode.ts';

const EDITORS = { vi: Vi, nano: Nano };

export function LiveTerminals({ episode, visible }: { episode: LiveEpisode; visible: boolean }): ReactNode {
  const { scene, wantedTab, finding, focusRequests } = useStore(episode.store);
  const shown = shownTab(scene, wantedTab);
  const session = shown && episode.deck.session(shown.id);
  const actions = actionsOf(episode);
  const shownEditor = useRef<HTMLDivElement>(null);

  // Each of these is a reason to take the focus.
  useEffect(() => {
    const walkingTabs = document.activeElement?.matches('[role=tab]:focus-visible');
    if (!visible || !shown || walkingTabs) return;
    if (shown.file) shownEditor.current?.querySelector<HTMLElement>('.cm-content')?.focus();
    else episode.deck.session(shown.id)?.focus();
  }, [visible, shown?.id, shown?.file?.visit, focusRequests]);

  function select(id: number): void {
    episode.selectTab(id);
    episode.focusTerminal();
  }

  const tools = (
    <>
      <ActionButton action={actions.newTab} look="icon" />
      <span className="grow" />
      <ActionButton action={actions.find} look="icon" />
      <ActionButton action={actions.closeTab} look="icon" />
    </>
  );

  return (
    <TerminalPane deck={episode.deck} tabs={scene.tabs} shown={shown} onSelect={select} tools={tools}>
      {scene.tabs.map(({ id, file }) => {
        if (!file) return null;
        const Editor = EDITORS[file.flavour];
        return (
          <div key={file.visit} ref={id === shown?.id ? shownEditor : null} hidden={id !== shown?.id}>
            <Editor
              file={file}
              draftKey={draftKey(episode.id, file)}
              onEdit={(request) => episode.send({ kind: 'edit', terminal: id, ...request })}
            />
          </div>
        );
      })}
      {finding && session && !shown.file && <FindBar session={session} onClose={() => episode.setFinding(false)} />}
    </TerminalPane>
  );
}
