import './endpoints.css';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { EndpointsDraft, EndpointsView } from '#shared/endpoints.ts';
import { call, messageOf, useLoaded } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { Problem } from '../components/problem.tsx';
import { draftOf, NO_ENDPOINT, tidied } from './endpoint-draft.ts';
import { EndpointFields } from './endpoint-fields.tsx';
import { ModelChoices } from './model-choices.tsx';
import { ModelOptionFields } from './model-options.tsx';

const loadEndpoints = (): Promise<EndpointsView> => call('endpoints.get', {});

function whatApplies({ saved, environment }: EndpointsView): string {
  if (saved)
    return 'Everything that you start in the window uses this endpoint. The command line reads the environment.';
  if (!environment)
    return 'Any OpenAI-compatible server will do. Nothing is saved and the environment names none, so nothing is contacted.';
  if ('problem' in environment)
    return `Nothing is saved, so the environment applies, but it is wrong. ${environment.problem}`;
  return `Nothing is saved, so the environment applies: ${environment.model ?? 'no model'} at ${environment.address}.`;
}

/** It opens for a field that is wrong, which could not be pointed at otherwise. */
function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="endpoint-fold" onInvalidCapture={(event) => event.currentTarget.setAttribute('open', '')}>
      <summary className="row">
        <ChevronRight />
        {title}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}

function EndpointsForm({ initial }: { initial: EndpointsView }): ReactNode {
  const [view, setView] = useState(initial);
  const [draft, setDraft] = useState(() => draftOf(initial.saved));
  const [status, setStatus] = useState('');
  const [refusal, setRefusal] = useState<string | null>(null);
  const [removals, setRemovals] = useState(0);
  const { saved, hasKeyring } = view;
  const common = { hasKeyring, connection: draft.connection, usualModel: draft.main.model };

  function change(changes: Partial<EndpointsDraft>): void {
    setDraft({ ...draft, ...changes });
    setStatus('Not saved yet.');
    setRefusal(null);
  }

  async function adopt(answer: Promise<EndpointsView>, done: string): Promise<void> {
    try {
      const next = await answer;
      setView(next);
      setDraft(draftOf(next.saved));
      // What a removed endpoint listed or answered must go with it.
      if (!next.saved) setRemovals(removals + 1);
      setStatus(done);
      setRefusal(null);
    } catch (error) {
      setRefusal(messageOf(error));
    }
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void adopt(call('endpoints.save', tidied(draft)), 'Saved.');
  }

  const count = Object.keys({ ...tidied(draft).roleModels, ...tidied(draft).drillModels }).length;
  return (
    <form className="card stack endpoints" aria-labelledby="endpoints-title" onSubmit={submit}>
      <header>
        <h2 id="endpoints-title">LLM endpoint</h2>
        <p className="muted">{whatApplies(view)}</p>
      </header>
      <EndpointFields
        key={removals}
        {...common}
        place="main"
        draft={draft.main}
        saved={saved?.main ?? null}
        onChange={(main) => change({ main })}
      />
      <div>
        <Fold title={`Models for seats and drills${count > 0 ? ` (${count})` : ''}`}>
          <ModelChoices draft={draft} onChange={change} />
        </Fold>
        <Fold title={`Fallback${draft.fallback ? ' (on)' : ''}`}>
          <label className="row">
            <input
              type="checkbox"
              checked={draft.fallback !== null}
              onChange={(event) => change({ fallback: event.target.checked ? NO_ENDPOINT : null })}
            />
            Turn to another endpoint once this one has failed
          </label>
          {draft.fallback && (
            <EndpointFields
              {...common}
              place="fallback"
              draft={draft.fallback}
              saved={saved?.fallback ?? null}
              onChange={(fallback) => change({ fallback })}
            />
          )}
        </Fold>
        <Fold title="Options">
          <ModelOptionFields draft={draft} onChange={change} />
        </Fold>
      </div>
      {refusal !== null && <Problem role="alert" text={refusal} />}
      <div className="row">
        <Button type="submit" look="primary">
          Save
        </Button>
        <p className="muted grow" role="status">
          {status}
        </p>
        {saved && (
          <Button onClick={() => adopt(call('endpoints.remove', {}), 'Removed, with its keys.')}>
            Remove the endpoint
          </Button>
        )}
      </div>
    </form>
  );
}

export function EndpointsCard(): ReactNode {
  const loaded = useLoaded(loadEndpoints);
  if (loaded.value) return <EndpointsForm initial={loaded.value} />;
  return (
    <div className="card">
      <NotLoaded what="the LLM endpoint" loaded={loaded} />
    </div>
  );
}
