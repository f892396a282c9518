import { SECOND } from '../../text/time.ts';
import type { Send } from '../traffic/http.ts';
import { Flow } from './flow.ts';
import type { Member } from './role.ts';

/** The stretch of time that has just passed, for a service that works by itself. */
export interface Tick {
  seconds: number;
  /** How many fell in it of something that happens `perSecond` times. */
  due(perSecond: number): number;
  /** Starts `count` pieces of work that call other services. */
  errand(count: number): Flow;
  /** For a request that is no call to a dependency, such as a probe. */
  send: Send;
}

export function tickOf(self: Member, seconds: number, send: Send): Tick {
  const upTo = (time: number, perSecond: number): number => Math.floor((time * perSecond) / SECOND);
  const { now } = self.world;
  return {
    seconds,
    send,
    due: (perSecond) => upTo(now, perSecond) - upTo(now - seconds * SECOND, perSecond),
    errand: (count) => new Flow(self, send, { method: 'GET', path: '/', windowMs: seconds * SECOND, hops: 0 }, count),
  };
}
