import { readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { Library } from '../library.ts';
import { Workspace } from '../workspace.ts';
import { checkSubject } from './check.ts';
import { schemaText, startDrill, startFleet } from './starters.ts';

const library = new Library();

function flawsBy(kind) {
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(schemaText(library, kind)));
  return (text) => (validate(parse(text, { merge: true })) ? [] : validate.errors);
}

test("an editor's schema accepts every drill and fleet that ships", () => {
  const [inDrill, inFleet] = [flawsBy('drill'), flawsBy('fleet')];
  for (const { id, source } of library.shelf.drills) expect(inDrill(source), id).toEqual([]);
  for (const path of library.fleetFiles.values()) expect(inFleet(readFileSync(path, 'utf8')), path).toEqual([]);
});

test('it refuses a misspelt kind, parameter or field', () => {
  const [inDrill, { source }] = [flawsBy('drill'), library.drill('process_recovery')];
  for (const word of ['service_down', 'service:', 'minutes'])
    expect(inDrill(source.replace(word, `x${word}`)), word).not.toEqual([]);
});

test.each(['process_recovery', 'log_analysis'])(
  'a starter from %s is sound, with its examples switched on',
  (model) => {
    const workspace = new Workspace(temporaryFolder());
    const path = startDrill(workspace, 'My drill', model);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/^# (setup:|stakeholders:| {2})/gm, '$1'));
    const { library: again } = new Workspace(workspace.dataFolder);
    expect(again.drill('my_drill').stakeholders).toHaveLength(1);
    expect(checkSubject(again, 'my_drill', [1])).toMatchObject({ passed: true });
  },
);

test("a copy of a fleet takes that fleet's faults, and nothing is ever overwritten", () => {
  const workspace = new Workspace(temporaryFolder());
  startFleet(workspace, 'ours', 'single-host');
  const path = startDrill(workspace, 'mine', 'process_recovery');
  const edited = readFileSync(path, 'utf8').replace('fleet: single-host', 'fleet: ours');
  writeFileSync(path, edited);
  const again = new Workspace(workspace.dataFolder);
  expect(checkSubject(again.library, 'mine', [1])).toMatchObject({ passed: true });
  expect(() => startDrill(again, 'mine', 'memory_leak')).toThrow('is taken');
  expect(() => startFleet(again, 'ours', 'shop')).toThrow('is taken');
  expect(readFileSync(path, 'utf8')).toBe(edited);
});
