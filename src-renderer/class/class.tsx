import { Download, School } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { ClassView } from '#shared/class.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { Select } from '../components/fields.tsx';
import { ExportDialog } from '../episode/export-dialog.tsx';
import { formatCount } from '../format.ts';
import { ClassPage, OpenFilesButton } from './class-page.tsx';
import { HeatMap } from './heat-map.tsx';
import { useIntake } from './intake.ts';
import { HarmfulMoves, WeakTopics } from './lessons.tsx';
import { TraineeDialog } from './trainee-dialog.tsx';
import { Verification } from './verification.tsx';

/** The id of the assignment that is shown, or '' for all. It outlasts a visit to a replay. */
const useAssignment = create<string>(() => '');

function Results({ view }: { view: ClassView }): ReactNode {
  const assignment = useAssignment();
  const [opened, setOpened] = useState<string | null>(null);
  const [exporting, setExporting] = useState(false);
  const attempts = view.trainees.flatMap(({ cells }) => cells.flatMap((cell) => cell?.attempts ?? []));
  const trainee = view.trainees.find(({ key }) => key === opened);
  return (
    <>
      <div className="row">
        <Select
          label="Assignment"
          value={assignment}
          options={[
            ['', 'Everything handed in'],
            ...view.assignments.map(({ id, title }): [string, string] => [id, title]),
          ]}
          onChange={(id) => useAssignment.setState(id)}
        />
        <p className="muted grow">
          {formatCount(view.trainees.length, 'trainee')}, {formatCount(attempts.length, 'attempt')}
        </p>
        <Verification attempts={attempts} />
        <Button icon={Download} onClick={() => setExporting(true)}>
          Export
        </Button>
      </div>
      <HeatMap {...view} onOpen={({ key }) => setOpened(key)} />
      <div className="class-lessons">
        <WeakTopics topics={view.topics} />
        <HarmfulMoves moves={view.harmfulMoves} />
      </div>
      {trainee && <TraineeDialog trainee={trainee} onClose={() => setOpened(null)} />}
      {exporting && <ExportDialog ids={attempts.map(({ id }) => id)} onClose={() => setExporting(false)} />}
    </>
  );
}

export function Class(): ReactNode {
  const assignment = useAssignment();
  const taken = useIntake((intake) => intake.taken);
  const loaded = useLoaded(
    useCallback(async () => {
      const view = await call('class.get', { assignment: assignment || undefined });
      // Its last episode may have been deleted.
      if (!view.assignments.some(({ id }) => id === assignment)) useAssignment.setState('');
      return view;
    }, [assignment, taken]),
  );
  const { value: view, reload } = loaded;
  useEffect(() => window.brownout.subscribe(({ kind }) => kind === 'verified' && reload()), [reload]);
  return (
    <ClassPage
      actions={
        <OpenFilesButton look="primary" accept=".brownout">
          Import bundles
        </OpenFilesButton>
      }
    >
      {!view && <NotLoaded what="the class" loaded={loaded} />}
      {view && view.trainees.length > 0 && <Results view={view} />}
      {view?.trainees.length === 0 && (
        <EmptyState
          icon={School}
          title="Nothing has been handed in"
          text="Hand out an assignment. Each trainee plays it offline and sends back one .brownout bundle. Drop the bundles here to see who is stuck on what. What was played here is in History, and not in the class."
        >
          <Button onClick={() => navigate({ screen: 'assignments' })}>Make or open an assignment</Button>
        </EmptyState>
      )}
      {view && view.others > 0 && (
        <p className="muted">
          Left out, but in History: {formatCount(view.others, 'imported episode')} that no person played alone from the
          start.
        </p>
      )}
    </ClassPage>
  );
}
