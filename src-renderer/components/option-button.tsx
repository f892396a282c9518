import { ChevronRight, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

interface OptionButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

/** One of a few ways to go on, with a sentence on what it means. */
export function OptionButton({ icon: Icon, label, children, ...rest }: OptionButtonProps): ReactNode {
  const id = useId();
  return (
    <div className="option">
      <Icon className="accent" />
      <div className="grow">
        <button type="button" className="covering" aria-describedby={id} {...rest}>
          {label}
        </button>
        <p id={id} className="muted">
          {children}
        </p>
      </div>
      <ChevronRight className="muted" />
    </div>
  );
}
