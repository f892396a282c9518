import * as Dialog from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { IconButton } from './button.tsx';
import { type FieldReader, FormActions, readerOf } from './forms.tsx';

interface ModalProps {
  title: string;
  description: ReactNode;
  children?: ReactNode;
  wide?: boolean;
  onClose(): void;
  /** Where the focus goes afterwards. By default it returns to where it was. */
  restoreFocus?(): void;
}

export function Modal({ title, description, children, wide, onClose, restoreFocus }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement);

  function onClosed(): void {
    if (restoreFocus) restoreFocus();
    else if (opener instanceof HTMLElement) opener.focus();
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className={`modal stack ${wide ? 'wide' : ''}`} onCloseAutoFocus={onClosed}>
          <div>
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="muted">{description}</Dialog.Description>
          </div>
          {children}
          <IconButton icon={X} label="Close" onClick={onClose} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface FormModalProps extends ModalProps {
  submitLabel: string;
  dangerous?: boolean;
  onSubmit(field: FieldReader): void;
}

export function FormModal({ submitLabel, dangerous, onSubmit, children, ...modal }: FormModalProps): ReactNode {
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const field = readerOf(event.currentTarget);
    modal.onClose();
    onSubmit(field);
  }

  return (
    <Modal {...modal}>
      <form className="stack" onSubmit={submit}>
        {children}
        <FormActions submitLabel={submitLabel} dangerous={dangerous} onCancel={modal.onClose} />
      </form>
    </Modal>
  );
}
