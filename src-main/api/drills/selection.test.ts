import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { importFile } from '../classroom/import.ts';
import { Workspace } from '../workspace.ts';
import { checkSubject, subjectsOf } from './check.ts';
import { selectDrills } from './selection.ts';
import { startFleet } from './starters.ts';

test('a tier stands for its drills', () => {
  expect(selectDrills(new Workspace(temporaryFolder()).library, ['warmup'])).toHaveLength(26);
});

test('a fleet that has no drill yet is checked by its name', () => {
  const workspace = new Workspace(temporaryFolder());
  const path = startFleet(workspace, 'mine', 'web-tier');
  expect(subjectsOf(workspace.library, ['mine'])).toEqual([path]);
});

test('an assignment that is taken for a drill or a bundle is told where to go', () => {
  const workspace = new Workspace(temporaryFolder());
  const path = join(workspace.dataFolder, 'week1.yaml');
  writeFileSync(path, 'title: Week 1\ndrills: [process_recovery]\n');
  expect(checkSubject(workspace.library, path, [1]).error).toContain('Drills → Assignments');
  expect(importFile(workspace, path).error).toContain('Drills → Assignments');
  workspace.close();
});
