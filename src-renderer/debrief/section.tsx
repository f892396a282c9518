import { type ReactNode, useId } from 'react';

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section className="card stack" aria-labelledby={id}>
      <div className="row section-header">
        <h2 id={id}>{title}</h2>
        <div className="muted truncate">{aside}</div>
      </div>
      {children}
    </section>
  );
}
