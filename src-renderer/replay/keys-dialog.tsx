import type { ReactNode } from 'react';
import { PROJECTOR_SHORTCUT } from '../app/projector.ts';
import { Modal } from '../components/modal.tsx';
import type { Shortcut } from './keys.ts';

export function KeysDialog({ shortcuts, onClose }: { shortcuts: Shortcut[]; onClose(): void }): ReactNode {
  const rows = [...shortcuts, { keys: [PROJECTOR_SHORTCUT], label: 'Large type, for a projector' }];
  return (
    <Modal
      title="Replay keys"
      description="They work anywhere on this screen but in a text field."
      wide
      onClose={onClose}
    >
      <dl className="replay-keys">
        {rows.map(({ keys, label }) => (
          <div key={label} className="row">
            <dt className="grow">{label}</dt>
            <dd>
              <kbd>{keys[0]}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}
