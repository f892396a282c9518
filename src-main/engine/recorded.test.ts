import { describe, expect, it } from 'vitest';
import { casesOf, SETUP, topics } from './testing/recorded.ts';
import { sandbox } from './testing/sandbox.ts';

describe.each(topics())('as recorded from real bash: %s', (topic) => {
  it.each(casesOf(topic).map((recorded) => [recorded.run, recorded] as const))('%s', (_, { run, stdout, status }) => {
    const { sh } = sandbox();
    sh(`cd /tmp; mkdir case; cd case\n${SETUP}`);
    const result = sh(`cd /tmp/case; ${run}`);
    expect({ stdout: result.stdout, status: result.status }, result.stderr).toEqual({ stdout, status });
  });
});
