/** The CPU time that `work` takes, the collector's and the compiler's threads included. */
export function cpuMs(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export async function wallMs(work: () => unknown): Promise<number> {
  const before = performance.now();
  await work();
  return performance.now() - before;
}

/** The least of the values that are as large as `share` of them. */
export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** The median of `rounds` samples, after as many that only warm the compiler up. */
export function warmMedian(rounds: number, sample: (round: number) => number): number {
  return median(Array.from({ length: 2 * rounds }, (_, round) => sample(round)).slice(rounds));
}
