import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
}

export function Button({ icon: Icon, look = 'plain', children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, look = 'quiet', ...rest }: IconButtonProps): ReactNode {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return <Button className={`button icon ${look}`} aria-label={label} title={title} {...rest} />;
}
