// Takes the measure that run.ts names, and sends it the figures.
import type { Measure } from './figure.ts';

const { measure }: { measure: Measure } = await import(`./measures/${process.argv[2]}.ts`);
for (const figure of await measure()) process.send?.(figure);
