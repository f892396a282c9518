import type { ReactNode } from 'react';
import type { EndpointDraft, KeyState, SavedEndpoint } from '#shared/endpoints.ts';
import { Button } from '../components/button.tsx';
import { Field } from '../components/fields.tsx';

const STATES: Record<KeyState, { placeholder: string; help: string }> = {
  none: { placeholder: '', help: 'It goes only to this address. A local server seldom needs one.' },
  sealed: { placeholder: 'Saved', help: 'The key is encrypted by your system’s keyring, and is never shown again.' },
  'this-run': { placeholder: 'Kept for this run', help: 'The key is held in memory, and is never shown again.' },
  environment: { placeholder: 'From the environment', help: 'The environment has a key for this server.' },
  lost: {
    placeholder: 'Enter it again',
    help: 'The key was kept for one run only, or the keyring no longer opens it.',
  },
};

const NO_KEYRING =
  'This system has no keyring, so a key is kept for this run only. To keep one, set OPENAI_BASE_URL and OPENAI_API_KEY, or HF_TOKEN, before you start Brownout.';

interface KeyFieldProps {
  label: string;
  draft: EndpointDraft;
  saved: SavedEndpoint | null;
  hasKeyring: boolean;
  onChange(key: EndpointDraft['key']): void;
}

export function KeyField({ label, draft, saved, hasKeyring, onChange }: KeyFieldProps): ReactNode {
  const hasOwn = saved !== null && !['none', 'environment'].includes(saved.keyState);
  const stays = saved?.address === draft.address && draft.key === undefined;
  const { placeholder, help } = STATES[stays ? saved.keyState : 'none'];
  const isDropped = hasOwn && !stays && !draft.key;
  const about = isDropped ? 'Saving drops the earlier key, which was only for its own address.' : help;
  return (
    <Field label={label} help={hasKeyring ? about : `${about} ${NO_KEYRING}`}>
      {(control) => (
        <div className="row">
          <input
            {...control}
            className="grow"
            type="password"
            autoComplete="off"
            placeholder={placeholder}
            value={draft.key ?? ''}
            onChange={(event) => onChange(event.target.value || undefined)}
          />
          {hasOwn && stays && <Button onClick={() => onChange(null)}>Forget the key</Button>}
        </div>
      )}
    </Field>
  );
}
