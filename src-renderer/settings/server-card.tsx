import { Eye } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { Port, type ServerAddresses, type ServerView } from '#shared/local-server.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { reportError } from '../app/notices.ts';
import { usePolling } from '../app/polling.ts';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { InputField } from '../components/fields.tsx';

const SHOWN_EPISODES = 5;
const POLL_MS = 1000;

const loadView = (): Promise<ServerView> => call('server.get', {});
const loadLatest = async (): Promise<EpisodeSummary[]> =>
  (await call('history.list', { source: 'client', limit: SHOWN_EPISODES })).episodes;

function LatestEpisodes(): ReactNode {
  const { value: episodes, reload } = useLoaded(loadLatest);
  usePolling(reload, POLL_MS, true);
  if (!episodes?.length) return <p className="muted">No client has played yet.</p>;
  return (
    <ul className="client-episodes" aria-label="Latest episodes of clients">
      {episodes.map((episode) => (
        <li key={episode.id} className="row">
          <div className="grow truncate">
            {episode.title}
            <p className="muted truncate">
              {episode.player} · step {episode.steps}
            </p>
          </div>
          <Badge {...lookOfEpisode(episode)} />
          <Button icon={Eye} onClick={() => navigate({ screen: 'replay', id: episode.id })}>
            {episode.state === 'live' ? 'Watch' : 'Replay'}
          </Button>
        </li>
      ))}
    </ul>
  );
}

function Address({ label, help, value }: { label: string; help: string; value: string }): ReactNode {
  return (
    <InputField
      label={label}
      help={help}
      className="path"
      type="text"
      readOnly
      value={value}
      onFocus={({ target }) => target.select()}
    />
  );
}

function Addresses({ url, pageUrl }: ServerAddresses): ReactNode {
  return (
    <>
      <Address
        label="Address for clients"
        help="OpenEnv is at the root. The others are under /mcp, /chaoslab and /split-brain."
        value={url}
      />
      <Address
        label="Address for a browser"
        help="Its key opens your history and settings, so give it to no agent. It changes with each launch."
        value={pageUrl}
      />
      <LatestEpisodes />
    </>
  );
}

function Switch({ view, onChanged }: { view: ServerView; onChanged(): void }): ReactNode {
  const [port, setPort] = useState(String(view.port));
  const isOn = view.addresses !== null;
  const wanted = Port.safeParse(port.trim() === '' ? Number.NaN : Number(port)).data;
  return (
    <div className="row">
      <label className="row grow">
        <input
          type="checkbox"
          role="switch"
          checked={isOn}
          aria-checked={isOn}
          disabled={wanted === undefined}
          onChange={() => call('server.set', { on: !isOn, port: wanted ?? view.port }).then(onChanged, reportError)}
        />
        Let agents and trainers on this machine connect
      </label>
      <label className="row">
        Port
        <input
          className="port"
          type="text"
          inputMode="numeric"
          disabled={isOn}
          aria-invalid={wanted === undefined}
          value={port}
          onChange={({ target }) => setPort(target.value)}
        />
      </label>
    </div>
  );
}

export function ServerCard(): ReactNode {
  const loaded = useLoaded(loadView);
  const view = loaded.value;
  return (
    <section className="card stack" aria-labelledby="server-title">
      <h2 id="server-title">Local server</h2>
      {!view && <NotLoaded what="the server's state" loaded={loaded} />}
      {view?.isSwitchable && <Switch view={view} onChanged={loaded.reload} />}
      {view?.problem && (
        <p className="bad" role="alert">
          {view.problem}
        </p>
      )}
      {view?.addresses && <Addresses {...view.addresses} />}
    </section>
  );
}
