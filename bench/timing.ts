/** The CPU time that `work` takes, the collector's and the compiler's threads included. */
export function cpuMs(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

/** The median of `rounds` samples, after as many that only warm the compiler up. */
export function warmMedian(rounds: number, sample: (round: number) => number): number {
  return median(Array.from({ length: 2 * rounds }, (_, round) => sample(round)).slice(rounds));
}
