import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Loaded } from '../app/api.ts';
import { Button } from './button.tsx';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, text, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{text}</p>
      {children}
    </div>
  );
}

/** Stands in for `what` while it loads, or after it failed to. */
export function NotLoaded({ what, loaded }: { what: string; loaded: Loaded<unknown> }): ReactNode {
  if (loaded.error === undefined) {
    return (
      <p className="empty muted" role="status">
        Loading {what}…
      </p>
    );
  }
  return (
    <div role="alert">
      <EmptyState icon={CircleAlert} title={`Could not load ${what}`} text={loaded.error}>
        <Button onClick={loaded.reload}>Try again</Button>
      </EmptyState>
    </div>
  );
}
