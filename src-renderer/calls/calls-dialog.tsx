import { type ReactNode, useCallback, useState } from 'react';
import { type ListedCall, sumOf } from '#shared/inference.ts';
import { call, useLoaded } from '../app/api.ts';
import { NotLoaded } from '../components/empty-state.tsx';
import { Select } from '../components/fields.tsx';
import { Modal } from '../components/modal.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import { formatCount } from '../format.ts';
import { CallDetails } from './call-details.tsx';
import { formatTokens, formatUsage } from './tokens.ts';

export interface Selection {
  title: string;
  /** At least one. */
  calls: readonly ListedCall[];
}

function optionOf({ index, role, step, usage }: ListedCall): [string, string] {
  const facts = [
    `Call ${index + 1}`,
    role,
    ...(step === null ? [] : [`step ${step}`]),
    usage ? formatTokens(usage) : 'failed',
  ];
  return [String(index), facts.join(' · ')];
}

export function CallsDialog({
  episode: id,
  title,
  calls,
  onClose,
}: Selection & { episode: string; onClose(): void }): ReactNode {
  const [index, setIndex] = useState(calls.at(-1)?.index ?? 0);
  const loaded = useLoaded(useCallback(() => call('calls.get', { id, index }), [id, index]));
  const usage = formatUsage(sumOf(calls.flatMap((each) => each.usage ?? [])));
  return (
    <Modal wide title={title} description={`${formatCount(calls.length, 'call')} · ${usage}`} onClose={onClose}>
      {calls.length > 1 && (
        <Select
          label="Call"
          value={String(index)}
          options={calls.map(optionOf)}
          onChange={(value) => setIndex(Number(value))}
        />
      )}
      <ScrollRegion label="Trace" className="trace stack">
        {loaded.value ? <CallDetails call={loaded.value} /> : <NotLoaded what="the call" loaded={loaded} />}
      </ScrollRegion>
    </Modal>
  );
}
