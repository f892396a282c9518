import { Download, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ExportFormat, type ExportSelection, FORMATS } from '#shared/exports.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';
import { Modal } from '../components/modal.tsx';
import { OptionButton } from '../components/option-button.tsx';
import { exportEpisodes } from './export.ts';

/** Takes `ids`, a `filter` of the history, or both. */
export function ExportDialog({ onClose, ...selection }: ExportSelection & { onClose(): void }): ReactNode {
  function choose(format: ExportFormat): void {
    onClose();
    exportEpisodes({ ...selection, format }).catch(reportError);
  }

  const title = selection.ids?.length === 1 ? 'Export this episode' : 'Export these episodes';
  return (
    <Modal title={title} description="Choose a format, then where to save it." onClose={onClose}>
      <div className="options">
        {ExportFormat.options.map((format) => (
          <OptionButton key={format} icon={FileText} label={FORMATS[format].label} onClick={() => choose(format)}>
            {FORMATS[format].description}
          </OptionButton>
        ))}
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
      {open && <ExportDialog ids={[id]} onClose={() => setOpen(false)} />}
    </>
  );
}
