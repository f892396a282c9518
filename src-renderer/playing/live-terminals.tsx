import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { useStore } from 'zustand';
import { draftKey } from '../editor/drafts.ts';
import { Nano } from '../editor/nano.tsx';
import { Vi } from '../editor/vi.tsx';
import { FindBar } from '../terminal/find-bar.tsx';
import { TerminalPane } from '../terminal/terminal-pane.tsx';
import { ActionButton } from './action-button.tsx';
import { actionsOf } from './actions.ts';
import type { LiveEpisode } from './live-episode.ts';

const EDITORS = { vi: Vi, nano: Nano };

export function LiveTerminals({ episode, visible }: { episode: LiveEpisode; visible: boolean }): ReactNode {
  const { scene, finding, focusRequests } = useStore(episode.store);
  const { tabs, shownTab: shown } = episode;
  const session = shown && episode.deck.session(shown.id);
  const actions = actionsOf(episode);
  const shownEditor = useRef<HTMLDivElement>(null);

  const focusShown = useEffectEvent(() => {
    if (!visible || !shown || !episode.holds(shown.seat)) return;
    if (shown.file) shownEditor.current?.querySelector<HTMLElement>('.cm-content')?.focus();
    else episode.deck.session(shown.id)?.focus();
  });

  useEffect(() => focusShown(), [visible, focusRequests]);
  useEffect(() => {
    // Someone who walks along the tabs with the arrow keys stays there until they press Enter.
    if (!document.activeElement?.matches('.terminal-pane [role=tab]')) focusShown();
  }, [shown?.id, shown?.file?.visit]);

  const tools = (
    <>
      <ActionButton action={actions.newTab} look="icon" />
      <span className="grow" />
      <ActionButton action={actions.find} look="icon" />
      <ActionButton action={actions.closeTab} look="icon" />
    </>
  );

  return (
    <TerminalPane
      deck={episode.deck}
      tabs={tabs}
      floor={scene.floor}
      shown={shown}
      onSelect={(id) => episode.selectTab(id)}
      onEnter={() => episode.focusTerminal()}
      tools={tools}
    >
      {tabs.map(({ id, file }) => {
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
