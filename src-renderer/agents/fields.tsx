import { type ComponentProps, type ReactNode, type SubmitEvent, useState } from 'react';
import { messageOf } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { Field } from '../components/fields.tsx';
import { fleetTitle, type Shelf } from '../drills/catalogue.ts';
import { formatCount } from '../format.ts';
import { Problem } from './job.tsx';

const ALL = 'all';

export const groupTitle = (group: string): string => (group === ALL ? 'All fleets' : fleetTitle(group));

export function drillCount(shelves: readonly Shelf[], group: string): number {
  return shelves.filter(({ fleet }) => group === ALL || fleet === group).flatMap(({ drills }) => drills).length;
}

interface Labelled {
  label: string;
  help?: string;
}

export function SelectField({ label, help, ...select }: Labelled & ComponentProps<'select'>): ReactNode {
  return <Field {...{ label, help }}>{(control) => <select {...control} {...select} />}</Field>;
}

export function InputField({ label, help, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return <Field {...{ label, help }}>{(control) => <input {...control} {...input} />}</Field>;
}

export function FleetField({
  shelves,
  ...select
}: { shelves: readonly Shelf[] } & ComponentProps<'select'>): ReactNode {
  return (
    <SelectField label="Fleet" {...select}>
      {[...shelves.map(({ fleet }) => fleet), ALL].map((group) => (
        <option key={group} value={group}>
          {groupTitle(group)} ({formatCount(drillCount(shelves, group), 'drill')})
        </option>
      ))}
    </SelectField>
  );
}

interface StartFormProps {
  submitLabel: string;
  children: ReactNode;
  onStart(field: (name: string) => string): Promise<unknown>;
  onClose(): void;
}

/** If the job is refused, the form stays as it was filled in, with the reason. */
export function StartForm({ submitLabel, children, onStart, onClose }: StartFormProps): ReactNode {
  const [refusal, setRefusal] = useState<string | null>(null);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    onStart((name) => String(data.get(name) ?? '').trim()).catch((error: unknown) => setRefusal(messageOf(error)));
  }

  return (
    <form className="stack" onSubmit={submit} onChange={() => setRefusal(null)}>
      {children}
      {refusal !== null && <Problem role="alert" text={refusal} />}
      <div className="modal-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" look="primary">
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
