import type { Method, Request, Responses } from '#shared/api.ts';

/** What answers these calls of the contract. */
export type Handlers<Methods extends Method = Method> = {
  [M in Methods]: (request: Request<M>) => Responses[M] extends null ? void : Responses[M] | Promise<Responses[M]>;
};
