import './coach.css';
import { CornerDownLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { passagesOf } from '#shared/advice.ts';
import { Button } from '../components/button.tsx';
import { Log } from '../components/log.tsx';
import { Prose } from '../components/prose.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock } from '../format.ts';

const SPEAKERS = { player: 'You', model: 'Coach', hint: 'Coach, from the drill’s hints' };

export function Chat({ chat, onUse }: Pick<Scene, 'chat'> & { onUse?(command: string): void }): ReactNode {
  return (
    <ol className="chat">
      {chat.map((turn, index) => (
        <li key={index} className={turn.from}>
          <p className="row">
            <strong className="grow">{SPEAKERS[turn.from]}</strong>
            <time className="muted">{formatClock(turn.at)}</time>
          </p>
          {passagesOf(turn).map((passage, place) =>
            'text' in passage ? (
              <p key={place} className="said">
                <Prose text={passage.text} />
              </p>
            ) : (
              <div key={place} className="suggestion">
                <code>{passage.command}</code>
                {onUse && (
                  <Button icon={CornerDownLeft} onClick={() => onUse(passage.command)}>
                    Put at the prompt
                  </Button>
                )}
              </div>
            ),
          )}
        </li>
      ))}
    </ol>
  );
}

export function RecordedChat({ chat }: Pick<Scene, 'chat'>): ReactNode {
  return (
    <Log label="Coach">
      {chat.length === 0 && <p className="muted">The coach has not been asked yet.</p>}
      <Chat chat={chat} />
    </Log>
  );
}
