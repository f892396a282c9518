import './assignments.css';
import { ListChecks, Plus } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import type { AssignmentListing } from '#shared/assignments.ts';
import { call, useLoaded } from '../app/api.ts';
import { ClassPage, OpenFilesButton } from '../class/class-page.tsx';
import { useIntake } from '../class/intake.ts';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { Problem } from '../components/problem.tsx';
import { PlayerName } from '../settings/settings-screen.tsx';
import { AssignmentCard } from './assignment-card.tsx';
import { AssignmentDialog } from './assignment-dialog.tsx';

export function Assignments(): ReactNode {
  const taken = useIntake((intake) => intake.taken);
  // Each file that is taken may be an assignment.
  const loaded = useLoaded(useCallback(() => call('assignments.list', {}), [taken]));
  const [editing, setEditing] = useState<{ assignment?: AssignmentListing } | null>(null);
  const { assignments, broken = [], recipes = [] } = loaded.value ?? {};
  return (
    <ClassPage
      actions={
        <>
          <Button icon={Plus} onClick={() => setEditing({})}>
            New assignment
          </Button>
          <OpenFilesButton look="primary" accept=".yaml,.yml,.txt">
            Open an assignment
          </OpenFilesButton>
        </>
      }
    >
      {broken.map((problem) => (
        <Problem key={problem} text={problem} advice="Mend this file or delete it." />
      ))}
      {!assignments && <NotLoaded what="the assignments" loaded={loaded} />}
      {assignments?.length === 0 && (
        <EmptyState
          icon={ListChecks}
          title="No assignments yet"
          text="If you were sent one, open its .yaml file or drop it here. If you teach, make a new one and hand out its file."
        />
      )}
      {assignments && assignments.length > 0 && (
        <div className="assignment-player">
          <PlayerName help="Set it before you play: your instructor sees each attempt under the name it was played with." />
        </div>
      )}
      {assignments?.map((assignment) => (
        <AssignmentCard
          key={assignment.id}
          assignment={assignment}
          onEdit={() => setEditing({ assignment })}
          onChange={loaded.reload}
        />
      ))}
      {editing && (
        <AssignmentDialog {...editing} recipes={recipes} onMade={loaded.reload} onClose={() => setEditing(null)} />
      )}
    </ClassPage>
  );
}
