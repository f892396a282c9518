import './room.css';
import { Eye, EyeOff, Pause, Play, Presentation } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { GameMasterBridge, RoomView } from '#shared/room.ts';
import type { RoomInput } from '#shared/terminal.ts';
import { Button } from '../components/button.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { formatClock } from '../format.ts';
import { FaultCard } from './fault-card.tsx';
import { InjectForm, QuestionForm } from './forms.tsx';

declare global {
  interface Window {
    gameMaster: GameMasterBridge;
  }
}

function Desk({ view }: { view: RoomView }): ReactNode {
  const { title, at, paused, faults, questions, injectable } = view;
  const [refusal, setRefusal] = useState<string | null>(null);
  // The window may have opened on the screen that the room is looking at.
  const [shown, setShown] = useState(false);

  async function send(input: RoomInput): Promise<boolean> {
    const reason = await window.gameMaster.send(input);
    setRefusal(reason);
    return reason === null;
  }

  return (
    <div className="page">
      <header className="row">
        <div className="grow">
          <p className="eyebrow">Game master · T+{formatClock(at)}</p>
          <h1 className="truncate">{title}</h1>
        </div>
        <Button icon={shown ? EyeOff : Eye} onClick={() => setShown(!shown)}>
          {shown ? 'Hide the cause' : 'Show the cause'}
        </Button>
        <Button look="primary" icon={paused ? Play : Pause} onClick={() => send({ kind: 'pause', paused: !paused })}>
          {paused ? 'Continue' : 'Pause'}
        </Button>
      </header>
      {refusal !== null && (
        <p className="card bad" role="alert">
          {refusal}
        </p>
      )}
      <div className="game-master-columns">
        <div className="stack">
          {!shown && (
            <p className="card muted">
              Move this window to a screen that the players cannot see, then show the cause and the clues found.
            </p>
          )}
          {shown && faults.length === 0 && <p className="card">Nothing is wrong: this is a false alarm.</p>}
          {shown && faults.map((fault, index) => <FaultCard key={index} {...fault} />)}
        </div>
        <div className="stack">
          <QuestionForm questions={questions} send={send} />
          <InjectForm injectable={injectable} send={send} />
        </div>
      </div>
    </div>
  );
}

/** All of the second, private window. */
export function GameMaster(): ReactNode {
  const [view, setView] = useState<RoomView | null>();
  useEffect(() => {
    document.title = 'Brownout: game master';
    window.gameMaster.subscribe(setView);
    void window.gameMaster.view().then(setView);
  }, []);
  return (
    <main className="game-master">
      {view && <Desk view={view} />}
      {view === null && (
        <EmptyState
          icon={Presentation}
          title="No drill is running"
          text="It has ended or been put aside. Its debrief and replay are in the players’ window."
        />
      )}
    </main>
  );
}
