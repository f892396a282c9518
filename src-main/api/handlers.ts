import type { Method, Request, Responses } from '#shared/api.ts';

/** The calls whose names begin with one of these words. */
export type MethodsOf<Subject extends string> = Extract<Method, `${Subject}.${string}`>;

/** What answers these calls of the contract. */
export type Handlers<Methods extends Method = Method> = {
  [M in Methods]: (request: Request<M>) => Responses[M] extends null ? void : Responses[M] | Promise<Responses[M]>;
};
