import { describe, expect, it } from 'vitest';
import { drillNamed } from '../testing/drills.ts';
import { parseDrill } from './drill.ts';

const { source, ...clean } = drillNamed('process_recovery');
const lineOf = (text: string) => source.split('\n').findIndex((line) => line.includes(text)) + 1;

describe('a drill file', () => {
  it('reads the same with a byte order mark and CRLF', () => {
    expect(parseDrill(`\ufeff${source.replaceAll('\n', '\r\n')}`, 'mine.yaml')).toMatchObject(clean);
  });

  it.each([
    [
      'kind: service_down',
      'kind: service_dwon',
      'faults.0.kind: there is no fault kind "service_dwon"; the nearest are service_down',
    ],
    ['segfault, killed', 'segfault, melted', 'faults.0.how: there is no choice "melted"; the nearest is killed'],
    ['level: 2', 'level: 9', 'level: Too big'],
    ['tags:', 'tgas:', 'there is no field "tgas"; the nearest is tags'],
    ['how:', 'hwo:', 'faults.0.hwo: there is no field "hwo"; the nearest is how'],
    ['type: outage', 'type: Outage', 'type: there is no choice "Outage"; the nearest is outage'],
    ['colleague_login', 'colleague', 'decoys.0: there is no decoy "colleague"; the nearest are colleague_login'],
    ['[systemd, database]', 'systemd', 'tags: this must be a list'],
  ])('names the line and the field when %s becomes %s', (right, wrong, message) => {
    expect(() => parseDrill(source.replace(right, wrong), 'mine.yaml')).toThrow(
      `mine.yaml:${lineOf(right)}: ${message}`,
    );
  });

  it('refuses an alias bomb', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
    expect(() => parseDrill(`a0: &a0 x\n${levels.join('\n')}`, 'mine.yaml')).toThrow(
      /mine\.yaml: Excessive alias count/,
    );
  });
});
