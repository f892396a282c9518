import { expect, it } from 'vitest';
import { fileNameOf } from './file-names.ts';

it.each([
  [['Week 1: disks', 'José Núñez'], 'Week-1-disks-José-Núñez.brownout'],
  [['../../x', '=cmd|`id`<script>\x1b[2J'], 'x-cmd-id-script-2J.brownout'],
  [['..', '--'], 'assignment.brownout'],
  [['𠮷'.repeat(200), '𠮷'.repeat(80)], `${'𠮷'.repeat(30)}-${'𠮷'.repeat(30)}.brownout`],
])('names a file for %j', (parts, name) => {
  expect(fileNameOf(parts, 'brownout')).toBe(name);
});
