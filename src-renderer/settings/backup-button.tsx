import { DatabaseBackup } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '../app/api.ts';
import { bytesOf, offerFile } from '../app/files.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';

export function BackupButton(): ReactNode {
  const [working, setWorking] = useState(false);

  async function backUp(): Promise<void> {
    setWorking(true);
    try {
      const { base64 } = await call('history.backup', {});
      offerFile(`brownout-history-${new Date().toISOString().slice(0, 10)}.db`, [bytesOf(base64)]);
    } catch (error) {
      reportError(error);
    }
    setWorking(false);
  }

  return (
    <div className="row">
      <Button icon={DatabaseBackup} disabled={working} onClick={backUp}>
        {working ? 'Backing up…' : 'Back up the history'}
      </Button>
      <p className="muted">
        Endpoints and keys are left out. To restore it, put it in an empty data folder as history.db.
      </p>
    </div>
  );
}
