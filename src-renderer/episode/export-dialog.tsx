import { Braces, Download, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ExportFormat } from '#shared/api.ts';
import { Button } from '../components/button.tsx';
import { Modal } from '../components/modal.tsx';
import { OptionButton } from '../components/option-button.tsx';
import { exportEpisode } from './export.ts';

export function ExportDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  function choose(format: ExportFormat): void {
    onClose();
    void exportEpisode(id, format);
  }

  return (
    <Modal title="Export this episode" description="Choose a format, then where to save it." onClose={onClose}>
      <div className="options">
        <OptionButton icon={FileText} label="Markdown" onClick={() => choose('md')}>
          A transcript to read, or to paste into a wiki or a ticket.
        </OptionButton>
        <OptionButton icon={Braces} label="JSON" onClick={() => choose('json')}>
          The full record, for scripts and analysis.
        </OptionButton>
      </div>
    </Modal>
  );
}

export function ExportButton({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Download} onClick={() => setOpen(true)}>
        Export
      </Button>
      {open && <ExportDialog id={id} onClose={() => setOpen(false)} />}
    </>
  );
}
