import './load-test.css';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EndpointsView } from '#shared/endpoints.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { LoadForm } from './load-form.tsx';
import { LoadRun } from './load-run.tsx';
import { useAgents } from './store.ts';

const loadEndpoints = (): Promise<EndpointsView> => call('endpoints.get', {});

export function LoadTest(): ReactNode {
  const job = useAgents(({ loadTest }) => loadTest);
  const loaded = useLoaded(loadEndpoints);
  if (!loaded.value) return <NotLoaded what="the endpoint" loaded={loaded} />;

  const target = loaded.value.saved?.main ?? loaded.value.environment;
  const isSet = target !== null && 'address' in target;
  return (
    <>
      {isSet ? (
        <LoadForm target={target.address} job={job} />
      ) : (
        <EmptyState
          icon={Unplug}
          title="No endpoint is set"
          text={target?.problem ?? 'Set one, and measure here how many agents it can carry.'}
        >
          <Button onClick={() => navigate({ screen: 'settings' })}>Open Settings</Button>
        </EmptyState>
      )}
      {job && <LoadRun job={job} />}
    </>
  );
}
