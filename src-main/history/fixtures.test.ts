import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readBundle } from './bundles/bundle.ts';
import { contentsOf, FIXTURES } from './testing/fixtures.ts';
import { openHistory, temporaryFolder } from './testing/samples.ts';

// Nothing is simulated here, so a change to the engine cannot fail these. A change to a format needs a migration.
describe.each(readdirSync(FIXTURES))('what version %s saved', (version) => {
  const read = (name) => readFileSync(join(FIXTURES, version, name));
  const contents = JSON.parse(read('contents.json').toString());
  const everything = (history) => history.ids({}).map((id) => contentsOf(history.get(id)));

  it('opens whole as a database', () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'history.db'), gunzipSync(read('history.db.gz')));
    const history = openHistory(folder);
    expect(everything(history)).toMatchObject(contents);
    expect(history.list({ limit: 9 }).total).toBe(contents.length);
    expect(history.matches.list(9)).toHaveLength(1);
    expect(history.settings().get('playerName')).toBe('Trainee');
    expect(history.imports.take(readBundle(read('episodes.brownout'))).known).toHaveLength(contents.length);
  });

  it('opens whole as a bundle', () => {
    const history = openHistory();
    history.imports.take(readBundle(read('episodes.brownout')));
    expect(everything(history)).toMatchObject(contents);
    expect(history.classwork.handedIn()[0].harms[0].command).toBe('sudo rm -rf /var/lib/postgresql');
  });
});
