import { Columns2, Download, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';

interface SelectionBarProps {
  selected: EpisodeSummary[];
  onExport(): void;
  onDelete(): void;
  onClear(): void;
}

export function SelectionBar({ selected, onExport, onDelete, onClear }: SelectionBarProps): ReactNode {
  const [a, b, third] = selected.toSorted((one, other) => one.startedAt.localeCompare(other.startedAt));
  const isPair = a && b && !third && a.drill !== null && a.drill === b.drill;
  return (
    <section className="card row selection-bar" aria-label="Selection">
      <strong>{selected.length} selected</strong>
      <span className="grow muted truncate">{!isPair && 'Select two episodes of one drill to compare them.'}</span>
      <Button
        icon={Columns2}
        disabled={!isPair}
        onClick={() => isPair && navigate({ screen: 'comparison', ids: [a.id, b.id] })}
      >
        Compare
      </Button>
      <Button icon={Download} onClick={onExport}>
        Export selected
      </Button>
      <Button icon={Trash2} onClick={onDelete}>
        Delete selected
      </Button>
      <Button look="quiet" onClick={onClear}>
        Clear
      </Button>
    </section>
  );
}
