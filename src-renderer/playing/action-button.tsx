import type { ReactNode } from 'react';
import type { Action } from '../app/palette.tsx';
import { Button, IconButton } from '../components/button.tsx';

interface ActionButtonProps {
  action: Action | null;
  look?: 'primary' | 'quiet' | 'plain' | 'icon';
}

export function ActionButton({ action, look = 'quiet' }: ActionButtonProps): ReactNode {
  if (!action) return null;
  const { label, icon, shortcut, run } = action;
  if (look === 'icon') return <IconButton icon={icon} label={label} shortcut={shortcut} onClick={() => run()} />;
  return (
    <Button icon={icon} look={look} onClick={() => run()}>
      {label}
    </Button>
  );
}
