// Publishes the schema of the JSON export. Run it after a change to anything that an episode holds.
import { writeFileSync } from 'node:fs';
import { jsonText } from '#shared/escapes.ts';
import { jsonSchema } from '../src-main/history/exports/schema.ts';

writeFileSync(new URL('../resources/schemas/episode.schema.json', import.meta.url), jsonText(jsonSchema()));
