// The drills and fleets that travel inside an assignment.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Drill, parseDrill } from '#engine/drills/drill.ts';
import { parseFleet } from '#engine/fleets/fleet.ts';
import type { Recipe } from '#shared/assignments.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { UserError } from '../errors.ts';
import { makeFolder, readText, writeWhole } from '../files.ts';
import { Library } from '../library.ts';
import { RESOURCES } from '../places.ts';
import type { Workspace } from '../workspace.ts';
import type { Assignment } from './assignments-file.ts';

const BUILT_IN = new Library();

/** Those that every trainee's Brownout can generate. */
export const commonRecipes = (): Recipe[] => [...BUILT_IN.recipes].map(([id, recipe]) => ({ id, ...recipe }));

export function drillsInside({ files }: Assignment): Drill[] {
  return Object.entries(files).flatMap(([path, text]) => (path.startsWith('drills/') ? parseDrill(text, path) : []));
}

/** The assignment's own drill of that id, or else the library's. */
export function drillOf(library: Library, assignment: Assignment, id: string, seed: number): Drill {
  return drillsInside(assignment).find((drill) => drill.id === id) ?? library.drill(id, seed);
}

function textIn(folder: string, path: string): string | undefined {
  const file = [path, path.replace(/\.yaml$/, '.yml')].map((name) => join(folder, name)).find(existsSync);
  return file && readText(file, DRILL_FILE_BYTES);
}

/**
 * Checks that every drill can be played, and adds what it takes from the data folder, so that it can be played anywhere.
 * Files that no drill needs are left out.
 */
export function selfContained({ library, dataFolder }: Workspace, assignment: Assignment): Assignment {
  const files: Assignment['files'] = {};
  const readFleetFile = (name: string): string => {
    const path = `fleets/${name}`;
    const own = assignment.files[path] ?? textIn(dataFolder, path);
    if (own !== undefined) files[path] = own;
    const text = own ?? textIn(RESOURCES, path);
    if (text === undefined)
      throw new UserError(`The assignment needs ${path}, which is neither in it nor in ${dataFolder}.`);
    return text;
  };
  const inside = drillsInside(assignment);
  for (const { drill: id } of assignment.tasks) {
    const given = inside.find((drill) => drill.id === id);
    if (!given && (BUILT_IN.recipes.has(id) || BUILT_IN.shelf.drills.some((drill) => drill.id === id))) continue;
    if (!given && library.recipes.has(id))
      throw new UserError(`${id} is generated from your own drills, so it cannot be handed out. Assign those drills.`);
    const { source, fleet } = given ?? library.drill(id);
    files[`drills/${id}.yaml`] = source;
    if (textIn(RESOURCES, `fleets/${fleet}.yaml`) === undefined) parseFleet(fleet, readFleetFile);
    else if (`fleets/${fleet}.yaml` in assignment.files)
      throw new UserError(`The assignment's fleet ${fleet} has the name of a built-in one. Rename it.`);
  }
  return { ...assignment, files };
}

/** Fleets go into the library, where resuming, forking and verifying look for them. None is ever overwritten. */
export function installFleets(dataFolder: string, { files }: Assignment): void {
  const missing = Object.entries(files).filter(([path, text]) => {
    if (!path.startsWith('fleets/')) return false;
    const here = textIn(dataFolder, path);
    if (here === undefined || here === text) return here === undefined;
    throw new UserError(`The assignment's ${path} differs from ${join(dataFolder, path)}. Move that file away first.`);
  });
  for (const [path, text] of missing) {
    makeFolder(dirname(join(dataFolder, path)));
    writeWhole(join(dataFolder, path), text);
  }
}
