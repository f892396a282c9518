import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { ScrollRegion } from './scroll-region.tsx';

const NEAR_THE_END_PX = 24;

/** Keeps its newest entry in view, unless the reader has scrolled back. */
export function Log({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  const follow = useEffectEvent(() => {
    if (follows.current) body.current?.scrollTo({ top: body.current.scrollHeight });
  });
  useLayoutEffect(() => follow());
  useEffect(() => {
    const observer = new ResizeObserver(() => follow());
    if (body.current) observer.observe(body.current);
    return () => observer.disconnect();
  }, []);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) follows.current = true;
    else if (scrollTop < lastTop.current) follows.current = false;
    lastTop.current = scrollTop;
  }

  return (
    <ScrollRegion
      ref={body}
      role="log"
      label={label}
      className="pane-body"
      onScroll={(event) => onScroll(event.currentTarget)}
    >
      {children}
    </ScrollRegion>
  );
}
