import type { ComponentProps, ReactNode } from 'react';
import { capitalise } from '#shared/capitalise.ts';
import type { Connection } from '#shared/endpoints.ts';
import { ModelOptions, REASONING_EFFORTS, WireApi } from '#shared/inference.ts';
import { InputField, SelectField } from '../components/fields.tsx';
import type { PartProps } from './model-choices.tsx';

const ITS_OWN = 'The endpoint’s own';

interface NumberFieldProps extends Omit<ComponentProps<typeof InputField>, 'value' | 'onChange'> {
  value: number | null;
  /** NaN while it is blank. */
  onChange(value: number): void;
}

function NumberField({ value, onChange, ...input }: NumberFieldProps): ReactNode {
  const shown = value === null || Number.isNaN(value) ? '' : value;
  return (
    <InputField
      type="number"
      required
      {...input}
      value={shown}
      onChange={(event) => onChange(event.target.valueAsNumber)}
    />
  );
}

export function ModelOptionFields({ draft: { options, connection }, onChange }: PartProps): ReactNode {
  const ask = (changes: Partial<ModelOptions>): void => onChange({ options: { ...options, ...changes } });
  const connect = (changes: Partial<Connection>): void => onChange({ connection: { ...connection, ...changes } });
  const { reasoning: Reasoning, tools: Tools } = ModelOptions.shape;
  return (
    <div className="field-triples">
      <NumberField
        label="Temperature"
        required={false}
        min={0}
        max={2}
        step="any"
        placeholder={ITS_OWN}
        value={options.temperature}
        onChange={(value) => ask({ temperature: Number.isNaN(value) ? null : value })}
      />
      <SelectField
        label="Reasoning"
        value={options.reasoning ?? ''}
        onChange={(event) => ask({ reasoning: Reasoning.parse(event.target.value || null) })}
      >
        <option value="">{ITS_OWN}</option>
        {REASONING_EFFORTS.map((effort) => (
          <option key={effort} value={effort}>
            {capitalise(effort)}
          </option>
        ))}
      </SelectField>
      <SelectField
        label="Tool calls"
        value={options.tools}
        onChange={(event) => ask({ tools: Tools.parse(event.target.value) })}
      >
        <option value="required">Required</option>
        <option value="auto">Left to the model</option>
        <option value="text">None: plain text</option>
      </SelectField>
      <NumberField
        label="Tokens for a reply"
        min={1}
        value={options.maxTokens}
        onChange={(maxTokens) => ask({ maxTokens })}
      />
      <NumberField
        label="Context window"
        min={1024}
        value={options.contextTokens}
        onChange={(contextTokens) => ask({ contextTokens })}
      />
      <NumberField
        label="Tokens for an episode"
        min={1}
        value={options.tokenBudget}
        onChange={(tokenBudget) => ask({ tokenBudget })}
      />
      <NumberField
        label="Calls at once"
        min={1}
        max={1024}
        value={connection.concurrency}
        onChange={(concurrency) => connect({ concurrency })}
      />
      <NumberField
        label="Seconds of retries"
        min={0}
        max={86_400}
        value={connection.retrySeconds}
        onChange={(retrySeconds) => connect({ retrySeconds })}
      />
      <NumberField
        label="Seconds of silence"
        min={1}
        max={300}
        value={connection.idleSeconds}
        onChange={(idleSeconds) => connect({ idleSeconds })}
      />
      <SelectField
        label="API"
        value={connection.api}
        onChange={(event) => connect({ api: WireApi.parse(event.target.value) })}
      >
        <option value="chat">Chat completions</option>
        <option value="responses">Responses</option>
      </SelectField>
    </div>
  );
}
