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
    <button type="button" className="option" aria-label={label} aria-describedby={id} {...rest}>
      <Icon className="accent" />
      <span className="grow">
        <strong>{label}</strong>
        <span id={id}>{children}</span>
      </span>
      <ChevronRight className="muted" />
    </button>
  );
}
