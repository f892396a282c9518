import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Prose } from './prose.tsx';

export function Problem({ text, advice, role }: { text: string; advice?: string; role?: 'alert' }): ReactNode {
  return (
    <div className="problem" role={role}>
      <CircleAlert className="bad" />
      <div>
        <p>
          <Prose text={text} />
        </p>
        {advice && <p className="muted">{advice}</p>}
      </div>
    </div>
  );
}
