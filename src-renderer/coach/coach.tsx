import { type ReactNode, type SubmitEvent, useState } from 'react';
import { COACH } from '#shared/advice.ts';
import { COACH_QUESTION_CHARS } from '#shared/limits.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { useAsking } from '../calls/asking.ts';
import { useStream } from '../calls/store.ts';
import { SILENCE } from '../calls/stream.ts';
import { Thinking } from '../calls/thinking.tsx';
import { Button } from '../components/button.tsx';
import { Log } from '../components/log.tsx';
import type { Scene } from '../episode/scene.ts';
import type { LiveEpisode } from '../playing/live-episode.ts';
import { Chat } from './chat.tsx';

const USUAL_QUESTION = 'What should I look at next?';

export function Coach({ episode, chat }: Pick<Scene, 'chat'> & { episode: LiveEpisode }): ReactNode {
  const { id } = episode;
  const [draft, setDraft] = useState('');
  const { isBusy, error, ask } = useAsking(id, COACH);
  const stream = useStream(id, COACH) ?? (isBusy ? SILENCE : undefined);

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (stream) return;
    setDraft('');
    const wentWell = await ask(call('coach.ask', { id, question: draft.trim() || USUAL_QUESTION }));
    if (!wentWell) setDraft((typed) => typed || draft);
  }

  return (
    <>
      <Log label="Coach">
        {chat.length === 0 && (
          <p className="muted">
            The coach sees what you have seen, and not the answer. Each question is listed as a hint, and costs nothing.
            With no LLM endpoint in Settings, it gives the drill's own hints.
          </p>
        )}
        <Chat chat={chat} onUse={(command) => episode.suggest(command)} />
        {stream && <Thinking who="The coach" stream={stream} />}
        {error !== null && (
          <p className="bad said coach-error" role="alert">
            {error}
          </p>
        )}
      </Log>
      <form className="row coach-form" onSubmit={submit}>
        <input
          type="text"
          className="grow"
          aria-label="Question for the coach"
          placeholder={USUAL_QUESTION}
          maxLength={COACH_QUESTION_CHARS}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        {stream ? (
          <Button onClick={() => call('coach.stop', { id }).catch(reportError)}>Stop</Button>
        ) : (
          <Button type="submit">Ask</Button>
        )}
      </form>
    </>
  );
}
