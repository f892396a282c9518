import { type ReactNode, type SubmitEvent, useState } from 'react';
import { messageOf } from '../app/api.ts';
import { Button } from './button.tsx';
import { Problem } from './problem.tsx';

/** Gives what a form's field of that name held, trimmed. */
export type FieldReader = (name: string) => string;

export function readerOf(form: HTMLFormElement): FieldReader {
  const data = new FormData(form);
  return (name) => String(data.get(name) ?? '').trim();
}

interface FormActionsProps {
  submitLabel: string;
  dangerous?: boolean;
  disabled?: boolean;
  onCancel(): void;
}

export function FormActions({ submitLabel, dangerous, disabled, onCancel }: FormActionsProps): ReactNode {
  return (
    <div className="modal-actions">
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" look={dangerous ? 'danger' : 'primary'} disabled={disabled}>
        {submitLabel}
      </Button>
    </div>
  );
}

interface RequestFormProps {
  submitLabel: string;
  children: ReactNode;
  onSubmit(field: FieldReader): Promise<unknown>;
  onClose(): void;
}

/** If the request is refused, the form stays as it was filled in, with the reason. */
export function RequestForm({ submitLabel, children, onSubmit, onClose }: RequestFormProps): ReactNode {
  const [refusal, setRefusal] = useState<string | null>(null);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onSubmit(readerOf(event.currentTarget)).catch((error: unknown) => setRefusal(messageOf(error)));
  }

  return (
    <form className="stack" onSubmit={submit} onChange={() => setRefusal(null)}>
      {children}
      {refusal !== null && <Problem role="alert" text={refusal} />}
      <FormActions submitLabel={submitLabel} onCancel={onClose} />
    </form>
  );
}
