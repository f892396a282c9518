import type { ReactNode } from 'react';

/** Text from a drill, with whatever stands between backticks set as code. */
export function Prose({ text }: { text: string }): ReactNode {
  return Array.from(text.matchAll(/`([^`]+)`|[^`]+|`/g), (match) =>
    match[1] === undefined ? (
      match[0]
    ) : (
      <code key={match.index} className="inline-code">
        {match[1]}
      </code>
    ),
  );
}
