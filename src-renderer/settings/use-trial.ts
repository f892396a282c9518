import { useRef, useState } from 'react';
import type { EndpointTrial } from '#shared/endpoints.ts';
import type { EndpointReport, ListedModel } from '#shared/inference.ts';
import { call, messageOf } from '../app/api.ts';
import { reportError } from '../app/notices.ts';

type Outcome = { report: EndpointReport } | { listed: number } | { error: string };

export interface Trial {
  state: Outcome | { busy: string } | null;
  list(): void;
  test(): void;
  /** Also forgets the last outcome, which no longer holds once a field has changed. */
  cancel(): void;
}

/** Asks an endpoint as it stands in the form, and only when told to. */
export function useTrial(trial: EndpointTrial, onModels: (models: ListedModel[]) => void): Trial {
  const [state, setState] = useState<Trial['state']>(null);
  const latest = useRef(0);

  async function attempt(busy: string, ask: () => Promise<EndpointReport | ListedModel[]>): Promise<void> {
    const number = ++latest.current;
    setState({ busy });
    try {
      const answer = await ask();
      if (number !== latest.current) return;
      onModels(Array.isArray(answer) ? answer : answer.models);
      setState(Array.isArray(answer) ? { listed: answer.length } : { report: answer });
    } catch (error) {
      if (number === latest.current) setState({ error: messageOf(error) });
    }
  }

  return {
    state,
    list: () => void attempt('Asking for its models…', () => call('endpoints.models', trial)),
    test: () => void attempt('Testing. A model that must load may take a minute…', () => call('endpoints.test', trial)),
    cancel() {
      latest.current++;
      if (state && 'busy' in state) call('endpoints.cancel', { place: trial.place }).catch(reportError);
      setState(null);
    },
  };
}
