import type { ReactNode } from 'react';

interface IntervalProps {
  value: number;
  interval: [low: number, high: number];
  scale: [least: number, most: number];
}

/** An estimate as a dot, with whiskers to the ends of its interval. It only illustrates, so the numbers must stand beside it. */
export function Interval({ value, interval: [low, high], scale: [least, most] }: IntervalProps): ReactNode {
  const x = (at: number): string => `${Math.min(1, Math.max(0, (at - least) / (most - least))) * 100}%`;
  return (
    <svg className="interval" aria-hidden>
      <line className="interval-scale" x1="0" x2="100%" y1="50%" y2="50%" />
      {['0', '50%', '100%'].map((at) => (
        <line key={at} className="interval-scale" x1={at} x2={at} y1="0" y2="100%" />
      ))}
      <line x1={x(low)} x2={x(high)} y1="50%" y2="50%" />
      <line x1={x(low)} x2={x(low)} y1="25%" y2="75%" />
      <line x1={x(high)} x2={x(high)} y1="25%" y2="75%" />
      <circle cx={x(value)} cy="50%" r="4.5" />
    </svg>
  );
}
