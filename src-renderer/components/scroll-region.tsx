import type { ComponentProps, ReactNode } from 'react';

/** Content that scrolls, and can be scrolled from the keyboard even if nothing in it takes the focus. */
export function ScrollRegion({ label, className = '', ...rest }: ComponentProps<'div'> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: a scroller must be focusable.
  return <div role="group" aria-label={label} tabIndex={0} className={`scroll-region ${className}`} {...rest} />;
}
