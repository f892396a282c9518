import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { portion, type Request, type Response, type Send } from '../traffic/http.ts';
import { callService } from './calls.ts';
import type { Member, Problem } from './role.ts';
import type { Address } from './settings.ts';

/** A service that is pointed at itself would otherwise call itself for ever. */
const MOST_HOPS = 6;

const parseLine = memoized((line) => {
  const [method = '', path = ''] = line.split(' ');
  return { method, path };
});

export interface Failed extends Problem {
  count: number;
  ms: number;
}

/** A crowd of alike requests on its way through a handler. Each stage takes time, and fails some or none. */
export class Flow {
  readonly request: Pick<Request, 'method' | 'path' | 'windowMs' | 'hops'>;
  /** Those that have not failed, and how long they have taken. */
  alive: number;
  ms = 0;
  readonly failed: Failed[] = [];
  readonly #self: Member;
  readonly #send: Send;

  constructor(self: Member, send: Send, request: Flow['request'], count: number) {
    this.#self = self;
    this.#send = send;
    this.request = request;
    this.alive = count;
  }

  /** Fails `count` of them after a further `ms`. With no problem, nothing happens. */
  fail(problem: Problem | undefined, count = this.alive, ms = 0): void {
    if (!problem || count === 0) return;
    this.alive -= count;
    this.failed.push({ status: problem.status, message: problem.message, count, ms: this.ms + ms });
  }

  /** That share of the living ones, as a whole number. */
  share(share: number, topic: string): number {
    return portion(this.#self.world, this.alive, share, topic);
  }

  /** Has `count` of them call another service, and gives what it answered to those that it served. */
  call(service: string, line: Bytes, count = this.alive, address?: Address): Response | undefined {
    if (count === 0) return undefined;
    const { windowMs, hops } = this.request;
    if (hops >= MOST_HOPS) {
      this.fail({ status: 508, message: `the call to ${service} goes round in a loop` }, count);
      return undefined;
    }
    const { method, path } = parseLine(line);
    const outcome = callService(this.#self, this.#send, { service, method, path, count, windowMs, hops, address });
    for (const { status, error, count: failed, ms } of outcome.failed)
      this.fail({ status, message: error }, failed, ms);
    this.ms += (outcome.ms * outcome.served) / Math.max(1, this.alive);
    return outcome.response;
  }
}
