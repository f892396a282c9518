import { useEffect, useEffectEvent } from 'react';

/** Runs `poll` again and again while `isWanted`, never two at once. It is for what another process writes. */
export function usePolling(poll: () => unknown, pauseMs: number, isWanted: boolean): void {
  const run = useEffectEvent(poll);
  useEffect(() => {
    if (!isWanted) return;
    let isStopped = false;
    async function again(): Promise<void> {
      if (!document.hidden) await run();
      if (!isStopped) timer = setTimeout(again, pauseMs);
    }
    let timer = setTimeout(again, pauseMs);
    return () => {
      isStopped = true;
      clearTimeout(timer);
    };
  }, [pauseMs, isWanted]);
}
