import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DrillListing } from '#shared/api.ts';
import { AssignmentDraft, type AssignmentListing, GENERATED_TITLE, type Recipe, Task } from '#shared/assignments.ts';
import { ASSIGNMENT_DRILLS } from '#shared/limits.ts';
import { call, useLoaded } from '../app/api.ts';
import { IconButton } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { InputField, SearchBox, Select, TextAreaField } from '../components/fields.tsx';
import { type FieldReader, RequestForm } from '../components/forms.tsx';
import { Modal } from '../components/modal.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import { fleetTitle, holdsWords, loadCatalogue, matches, NO_FILTERS, shelvesOf } from '../drills/catalogue.ts';
import { MODE_NAMES } from '../format.ts';

type Chosen = Task & { title: string };

const { title: TITLE, instructions: INSTRUCTIONS } = AssignmentDraft.shape;
const FIRST_TERMS = { mode: 'practice', minutes: null, attempts: null } as const;

interface DrillPickerProps {
  drills: DrillListing[];
  recipes: Recipe[];
  chosen: Chosen[];
  onAdd(drill: { id: string; title: string }): void;
}

function DrillPicker({ drills, recipes, chosen, onAdd }: DrillPickerProps): ReactNode {
  const [search, setSearch] = useState('');
  const written = shelvesOf(drills.filter((drill) => matches(drill, { ...NO_FILTERS, search })));
  const generated = recipes
    .filter(({ id, fleet }) => holdsWords([id, fleet, GENERATED_TITLE], search))
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map((recipe) => ({ ...recipe, title: GENERATED_TITLE }));
  const found = [...written.flatMap((shelf) => shelf.drills), ...generated];
  const shown = found.filter(({ id }) => chosen.every(({ drill }) => drill !== id));
  const whyNone = found.length === 0 ? 'No drill matches. Try fewer words.' : 'Every match has been added.';
  return (
    // Enter in the search must not submit the form.
    <search
      className="drill-picker"
      onKeyDown={(event) => event.key === 'Enter' && event.target instanceof HTMLInputElement && event.preventDefault()}
    >
      <SearchBox label="Search drills to add" value={search} onChange={setSearch} />
      <ScrollRegion label="Drills to add">
        {shown.length === 0 && <p className="muted">{whyNone}</p>}
        {shown.map((drill) => (
          <button key={drill.id} type="button" className="row" onClick={() => onAdd(drill)}>
            <Plus className="accent" />
            <span className="grow">
              <strong className="truncate">{drill.title}</strong>
              <small className="muted truncate">
                {fleetTitle(drill.fleet)} · level {drill.level} · {drill.id}
              </small>
            </span>
          </button>
        ))}
      </ScrollRegion>
    </search>
  );
}

function ChosenDrills({ tasks, onChange }: { tasks: Chosen[]; onChange(tasks: Chosen[]): void }): ReactNode {
  if (tasks.length === 0)
    return <p className="empty muted">Add drills from the list, in the order in which to play them.</p>;
  return (
    <ol className="ruled chosen-drills" aria-label="Chosen drills">
      {tasks.map((task, index) => {
        const others = tasks.toSpliced(index, 1);
        const change = (terms: Partial<Task>): void => onChange(tasks.with(index, { ...task, ...terms }));
        const moveTo = (place: number): void => onChange(others.toSpliced(place, 0, task));
        return (
          <li key={task.drill}>
            <div className="row">
              <strong className="grow truncate" title={task.drill}>
                {index + 1}. {task.title}
              </strong>
              <IconButton icon={ArrowUp} label="Earlier" disabled={index === 0} onClick={() => moveTo(index - 1)} />
              <IconButton
                icon={ArrowDown}
                label="Later"
                disabled={index === others.length}
                onClick={() => moveTo(index + 1)}
              />
              <IconButton icon={X} label="Remove" onClick={() => onChange(others)} />
            </div>
            <div className="row">
              <Select
                label="Mode"
                value={task.mode}
                options={Object.entries(MODE_NAMES)}
                onChange={(mode) => change({ mode: Task.shape.mode.parse(mode) })}
              />
              {(['minutes', 'attempts'] as const).map((term) => (
                <label key={term} className="row muted">
                  {term === 'minutes' ? 'Time limit, minutes' : 'Attempts'}
                  <input
                    type="number"
                    min={1}
                    max={Task.shape[term].unwrap().maxValue ?? undefined}
                    placeholder={term === 'minutes' ? 'usual' : 'any'}
                    value={task[term] ?? ''}
                    onChange={({ target }) => change({ [term]: target.value === '' ? null : target.valueAsNumber })}
                  />
                </label>
              ))}
            </div>
          </li>
        );
      })}
    </ol>
  );
}

interface AssignmentDialogProps {
  /** The one to change. Without it, a new one is made. */
  assignment?: AssignmentListing;
  recipes: Recipe[];
  onMade(): void;
  onClose(): void;
}

export function AssignmentDialog({ assignment, recipes, onMade, onClose }: AssignmentDialogProps): ReactNode {
  const loaded = useLoaded(loadCatalogue);
  const [tasks, setTasks] = useState<Chosen[]>(assignment?.tasks ?? []);

  async function make(field: FieldReader): Promise<void> {
    if (field('title') === '') throw new Error('An assignment needs a title.');
    if (tasks.length === 0) throw new Error('An assignment needs a drill. Add one from the list.');
    if (tasks.length > ASSIGNMENT_DRILLS) throw new Error(`An assignment has at most ${ASSIGNMENT_DRILLS} drills.`);
    await call('assignments.create', {
      id: assignment?.id,
      title: field('title'),
      instructions: field('instructions'),
      tasks,
    });
    onMade();
    onClose();
  }

  return (
    <Modal
      wide
      title={assignment ? 'Change the assignment' : 'New assignment'}
      description={
        assignment
          ? 'Hand out its file again afterwards. Verifying calls an attempt altered if it breaks the new terms.'
          : 'Each attempt gets a new seed. A drill that you add takes the terms of the one before it.'
      }
      onClose={onClose}
    >
      <RequestForm
        submitLabel={assignment ? 'Save the changes' : 'Make the assignment'}
        onSubmit={make}
        onClose={onClose}
      >
        <div className="assignment-form">
          <InputField
            label="Title"
            name="title"
            type="text"
            defaultValue={assignment?.title}
            required
            maxLength={TITLE.maxLength ?? undefined}
          />
          <TextAreaField
            label="Instructions"
            className="prose"
            name="instructions"
            placeholder="Optional"
            defaultValue={assignment?.instructions}
            maxLength={INSTRUCTIONS.maxLength ?? undefined}
          />
          {loaded.value ? (
            <DrillPicker
              drills={loaded.value.drills}
              recipes={recipes}
              chosen={tasks}
              onAdd={({ id, title }) => setTasks([...tasks, { ...(tasks.at(-1) ?? FIRST_TERMS), drill: id, title }])}
            />
          ) : (
            <NotLoaded what="the drills" loaded={loaded} />
          )}
          <ChosenDrills tasks={tasks} onChange={setTasks} />
        </div>
      </RequestForm>
    </Modal>
  );
}
