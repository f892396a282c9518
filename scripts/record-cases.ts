// Usage: node scripts/record-cases.ts TOPIC...
// Runs each `run` of src-main/engine/testing/recorded/TOPIC.json in the real bash of a Debian 12 machine, as root, and
// stores what it printed. Cases must keep to the scratch folder that they start in.
import { writeFileSync } from 'node:fs';
import { realBash } from '#engine/testing/real-bash.ts';
import { casesOf, RECORDED } from '#engine/testing/recorded.ts';

for (const topic of process.argv.slice(2)) {
  const rows = casesOf(topic).map(({ run }) => {
    const { stdout, status } = realBash(run);
    return JSON.stringify({ run, stdout, status });
  });
  writeFileSync(new URL(`${topic}.json`, RECORDED), `[\n${rows.join(',\n')}\n]\n`);
}
