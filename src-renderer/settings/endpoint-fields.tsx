import { List, PlugZap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EndpointDraft, EndpointTrial, SavedEndpoint } from '#shared/endpoints.ts';
import { ENDPOINT_PRESETS, type ListedModel } from '#shared/inference.ts';
import { Button } from '../components/button.tsx';
import { Field, InputField, Select, SelectField } from '../components/fields.tsx';
import { formatNumber } from '../format.ts';
import { KeyField } from './key-field.tsx';
import { TrialOutcome } from './trial-outcome.tsx';
import { useTrial } from './use-trial.ts';

const PRESETS = Object.values(ENDPOINT_PRESETS);

const LABELS = {
  main: { preset: 'Preset', address: 'Address', key: 'Key', model: 'Model', test: 'Test' },
  fallback: {
    preset: 'Fallback preset',
    address: 'Fallback address',
    key: 'Fallback key',
    model: 'Fallback model',
    test: 'Test the fallback',
  },
};

/** The id of the `datalist` that holds an endpoint's models. */
export const modelListOf = (place: EndpointTrial['place']): string => `${place}-models`;

const titleOf = ({ id, contextTokens }: ListedModel): string =>
  contextTokens === null ? id : `${id} (${formatNumber(contextTokens)} tokens)`;

interface EndpointFieldsProps extends EndpointTrial {
  saved: SavedEndpoint | null;
  hasKeyring: boolean;
  /** What a fallback with no model of its own is asked for. */
  usualModel: string | null;
  onChange(draft: EndpointDraft): void;
}

export function EndpointFields(props: EndpointFieldsProps): ReactNode {
  const { place, draft, connection, saved, hasKeyring, usualModel, onChange } = props;
  const labels = LABELS[place];
  const [models, setModels] = useState<ListedModel[]>([]);
  const trial = useTrial({ place, connection, draft: { ...draft, model: draft.model ?? usualModel } }, setModels);
  const isBusy = trial.state !== null && 'busy' in trial.state;
  const isBlank = draft.address.trim() === '';

  function change(changes: Partial<EndpointDraft>): void {
    trial.cancel();
    onChange({ ...draft, ...changes });
  }

  /** A key that was typed for one address must not follow to the next. */
  function moveTo(address: string): void {
    setModels([]);
    change({ address, key: isBlank ? draft.key : undefined });
  }

  return (
    <>
      <div className="endpoint-address">
        <SelectField
          label={labels.preset}
          value={PRESETS.find(({ address }) => address === draft.address)?.address ?? ''}
          onChange={(event) => moveTo(event.target.value)}
        >
          <option value="">Custom</option>
          {PRESETS.map(({ title, address }) => (
            <option key={address} value={address}>
              {title}
            </option>
          ))}
        </SelectField>
        <InputField
          label={labels.address}
          type="text"
          required
          spellCheck={false}
          placeholder="http://host:8080/v1"
          value={draft.address}
          onChange={(event) => moveTo(event.target.value)}
        />
      </div>
      <KeyField label={labels.key} {...{ draft, saved, hasKeyring }} onChange={(key) => change({ key })} />
      <Field label={labels.model}>
        {(control) => (
          <div className="row endpoint-model">
            <input
              {...control}
              className="grow"
              type="text"
              spellCheck={false}
              placeholder={place === 'fallback' ? 'The same model' : ''}
              value={draft.model ?? ''}
              onChange={(event) => change({ model: event.target.value.trim() || null })}
            />
            {models.length > 0 && (
              <Select
                label={`Listed by the ${place} endpoint`}
                value=""
                options={[['', 'Choose…'], ...models.map((each): [string, string] => [each.id, titleOf(each)])]}
                onChange={(model) => change({ model })}
              />
            )}
            <Button icon={List} disabled={isBlank} onClick={trial.list}>
              List models
            </Button>
            <Button icon={isBusy ? undefined : PlugZap} disabled={isBlank} onClick={isBusy ? trial.cancel : trial.test}>
              {isBusy ? 'Cancel' : labels.test}
            </Button>
          </div>
        )}
      </Field>
      <datalist id={modelListOf(place)}>
        {models.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      <div className="endpoint-outcome" role="status">
        <TrialOutcome state={trial.state} />
      </div>
    </>
  );
}
