import { randomBytes } from 'node:crypto';
import type { LiveRecord } from '#shared/api.ts';
import { type AssignmentListing, type AssignmentResponses, GENERATED_TITLE } from '#shared/assignments.ts';
import { ASSIGNMENT_FILE_BYTES } from '#shared/limits.ts';
import { ALONE } from '#shared/team.ts';
import { drawSeed } from '../drills/catalogue.ts';
import { UserError } from '../errors.ts';
import { decodeText } from '../files.ts';
import type { Handlers } from '../handlers.ts';
import type { LiveEpisodes } from '../playing/live-episodes.ts';
import type { Workspace } from '../workspace.ts';
import { commonRecipes, drillOf, drillsInside, selfContained } from './assignments-contents.ts';
import { type Assignment, assignmentText, parseAssignment } from './assignments-file.ts';
import { deleteAssignment, findAssignment, keepAssignment, storedAssignments } from './assignments-store.ts';

function assignmentById(workspace: Workspace, id: string): Assignment {
  const assignment = findAssignment(workspace, id);
  if (!assignment) throw new UserError('This assignment is no longer here. Open its file again.');
  return assignment;
}

function listingOf(workspace: Workspace, assignment: Assignment): AssignmentListing {
  const { id, title, instructions, tasks } = assignment;
  const drills = [...drillsInside(assignment), ...workspace.library.shelf.drills];
  const played = workspace.history.classwork.attemptsAt(id);
  return {
    id,
    title,
    instructions,
    tasks: tasks.map((task) => ({
      ...task,
      title: drills.find((drill) => drill.id === task.drill)?.title ?? GENERATED_TITLE,
      played: played.filter(({ drill }) => drill === task.drill),
    })),
  };
}

function listAssignments(workspace: Workspace): AssignmentResponses['assignments.list'] {
  const { found, broken } = storedAssignments(workspace);
  const assignments = [...found.values()].map((assignment) => listingOf(workspace, assignment));
  assignments.sort((a, b) => a.title.localeCompare(b.title, 'en', { numeric: true }));
  return { assignments, broken, recipes: commonRecipes() };
}

function startAttempt(workspace: Workspace, live: LiveEpisodes, id: string, drillId: string): Promise<LiveRecord> {
  const assignment = assignmentById(workspace, id);
  const task = listingOf(workspace, assignment).tasks.find(({ drill }) => drill === drillId);
  if (!task) throw new UserError(`${drillId} is not part of this assignment.`);
  const { mode, minutes, attempts, played } = task;
  if (attempts !== null && played.length >= attempts)
    throw new UserError(`This drill allows ${attempts} attempt${attempts === 1 ? '' : 's'}, and none is left.`);
  let seed = drawSeed();
  while (played.some((earlier) => earlier.seed === seed)) seed = drawSeed();
  const drill = drillOf(workspace.library, assignment, drillId, seed);
  const origin = { assignment: { id, title: assignment.title } };
  const maxMs = minutes === null ? undefined : minutes * 60_000;
  const terms = { seed, mode, maxMs, origin, attended: true, surprise: false };
  return live.resume(live.launch(drill, live.cast(ALONE, seed), terms));
}

export function assignmentHandlers(workspace: Workspace, live: LiveEpisodes): Handlers<keyof AssignmentResponses> {
  const keep = (assignment: Assignment): { id: string } => {
    keepAssignment(workspace, assignment);
    return { id: assignment.id };
  };
  return {
    'assignments.list': () => listAssignments(workspace),
    // Through its text, so that nothing is kept that could not be opened.
    'assignments.create': ({ id = randomBytes(8).toString('hex'), ...draft }) => {
      const files = findAssignment(workspace, id)?.files ?? {};
      return keep(parseAssignment(assignmentText({ ...draft, id, files }), draft.title));
    },
    'assignments.open': ({ name, base64 }) =>
      keep(parseAssignment(decodeText(Buffer.from(base64, 'base64'), name, ASSIGNMENT_FILE_BYTES), name)),
    'assignments.file': ({ id }) => ({ text: assignmentText(selfContained(workspace, assignmentById(workspace, id))) }),
    'assignments.delete': ({ id }) => deleteAssignment(workspace, id),
    'assignments.start': ({ id, drill }) => startAttempt(workspace, live, id, drill),
  };
}
