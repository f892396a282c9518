import './class.css';
import { FileUp } from 'lucide-react';
import { type ComponentProps, type DragEvent, type ReactNode, useRef, useState } from 'react';
import { navigate, useRoute } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { takeFiles } from './intake.ts';
import { Receipts } from './receipts.tsx';

const PARTS = [
  { screen: 'class', label: 'Results' },
  { screen: 'assignments', label: 'Assignments' },
] as const;

export function OpenFilesButton({ accept, ...button }: { accept: string } & ComponentProps<typeof Button>): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FileUp} {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={accept}
        onChange={({ target }) => {
          takeFiles([...(target.files ?? [])]);
          // The same file may be chosen again.
          target.value = '';
        }}
      />
    </>
  );
}

/** What the results and the assignments share. Files can be dropped anywhere on it. */
export function ClassPage({ actions, children }: { actions: ReactNode; children: ReactNode }): ReactNode {
  const current = useRoute(({ route }) => route.screen);
  const [hovering, setHovering] = useState(false);

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setHovering(true);
  }

  function onDrop(event: DragEvent): void {
    if (event.dataTransfer.files.length > 0) event.preventDefault();
    setHovering(false);
    takeFiles([...event.dataTransfer.files]);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a button opens the same files.
    <div className="class-page" onDragOver={onDragOver} onDragLeave={() => setHovering(false)} onDrop={onDrop}>
      <div className="page">
        <header className="row page-header">
          <h1>Class</h1>
          <nav className="class-parts grow" aria-label="Class">
            {PARTS.map(({ screen, label }) => (
              <button
                key={screen}
                type="button"
                aria-current={screen === current ? 'page' : undefined}
                onClick={() => navigate({ screen })}
              >
                {label}
              </button>
            ))}
          </nav>
          <div className="row">{actions}</div>
        </header>
        <Receipts />
        {children}
      </div>
      {hovering && <p className="drop-hint">Drop bundles or assignments</p>}
    </div>
  );
}
