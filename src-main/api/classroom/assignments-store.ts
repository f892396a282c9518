import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ASSIGNMENT_FILE_BYTES } from '#shared/limits.ts';
import { UserError } from '../errors.ts';
import { isFolder, makeFolder, readText, writeWhole } from '../files.ts';
import { YAML } from '../library.ts';
import type { Workspace } from '../workspace.ts';
import { installFleets, selfContained } from './assignments-contents.ts';
import { type Assignment, assignmentText, parseAssignment } from './assignments-file.ts';

const folderOf = ({ dataFolder }: Workspace): string => join(dataFolder, 'assignments');

/** The assignments that were made or opened here, by their paths, and what is wrong with any other file among them. */
export function storedAssignments(workspace: Workspace): { found: Map<string, Assignment>; broken: string[] } {
  const folder = folderOf(workspace);
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => YAML.test(name)) : [];
  const found = new Map<string, Assignment>();
  const broken: string[] = [];
  for (const path of names.sort().map((name) => join(folder, name))) {
    try {
      found.set(path, parseAssignment(readText(path, ASSIGNMENT_FILE_BYTES), path));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      broken.push(error.message);
    }
  }
  return { found, broken };
}

export function findAssignment(workspace: Workspace, id: string | undefined): Assignment | undefined {
  if (id === undefined) return undefined;
  return [...storedAssignments(workspace).found.values()].find((assignment) => assignment.id === id);
}

/** Replaces any of the same id. One that cannot be played changes nothing. */
export function keepAssignment(workspace: Workspace, given: Assignment): void {
  const assignment = selfContained(workspace, given);
  const text = assignmentText(assignment);
  if (Buffer.byteLength(text) > ASSIGNMENT_FILE_BYTES)
    throw new UserError(
      `With its drills and fleets, it is larger than the limit of ${ASSIGNMENT_FILE_BYTES / 1024} KiB.`,
    );
  installFleets(workspace.dataFolder, assignment);
  makeFolder(folderOf(workspace));
  const [path = join(folderOf(workspace), `${assignment.id}.yaml`)] = pathsOf(workspace, assignment.id);
  writeWhole(path, text);
}

export function deleteAssignment(workspace: Workspace, id: string): void {
  for (const path of pathsOf(workspace, id)) rmSync(path, { force: true });
}

function pathsOf(workspace: Workspace, id: string): string[] {
  return [...storedAssignments(workspace).found].flatMap(([path, assignment]) => (assignment.id === id ? path : []));
}
