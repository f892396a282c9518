import { expect, it } from 'vitest';
import { z } from 'zod';
import { parseYamlFile } from './yaml-file.ts';

it.each([
  ['id: a\n', 'f.yaml:1: title: this is missing'],
  ['id: a\ntitle:\n', 'f.yaml:2: title: this is empty'],
  ['', 'f.yaml:1: this is empty'],
  ['id:\u00a0a\ntitle: b\n', 'in "id:\\u00a0a"'],
  ['```yaml\nid: a\n```\n', 'in "```yaml"'],
])('names the cause in %j', (source, message) => {
  expect(() => parseYamlFile(source, 'f.yaml', z.object({ id: z.string(), title: z.string() }))).toThrow(message);
});
