import './editor.css';
import { diffLines } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { ScrollRegion } from '../components/scroll-region.tsx';
import type { OpenFile } from '../episode/scene.ts';

/** Past this many changed lines the comparison is slow, and says little. */
const MOST_CHANGES = 2000;

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** An editor in a replay: the file as it was last saved, with the player's changes marked. */
export function RecordedEdit({ file }: { file: OpenFile }): ReactNode {
  const { opened, submitted } = file;
  const parts = useMemo(() => {
    const changes = diffLines(opened, submitted, { maxEditLength: MOST_CHANGES });
    return changes ?? [{ value: submitted, added: true, removed: false }];
  }, [opened, submitted]);

  return (
    <section className="editor" aria-label={`${file.flavour} ${file.path}`}>
      <header className="editor-title">
        <span className="truncate grow">{file.path}</span>
        <span className="muted">{file.flavour}</span>
      </header>
      <ScrollRegion label="Saved text" className="editor-buffer editor-diff">
        {parts.map(({ value, added, removed }, index) => {
          const Part = (added && 'ins') || (removed && 'del') || 'div';
          const sign = { ins: '+ ', del: '- ', div: '  ' }[Part];
          return (
            <Part key={index} ref={Part === 'ins' ? reveal : undefined}>
              {value.replace(/\n$/, '').replace(/^/gm, sign)}
            </Part>
          );
        })}
      </ScrollRegion>
      <output className={`editor-status ${file.failed ? 'bad' : ''}`}>{file.pending ? 'Saving…' : file.message}</output>
    </section>
  );
}
