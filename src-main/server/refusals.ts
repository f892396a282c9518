// Errors in FastAPI's shape, which all three older simulators and OpenEnv share.
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { reported, UserError } from '../api/errors.ts';
import { type Ground, Refusal } from '../api/outside/refusal.ts';

const STATUSES: Record<Ground, number> = { absent: 400, unknown: 404, over: 400, full: 503 };

/** An answer that a protocol prescribes. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

interface Complaint {
  type: string;
  loc: (string | number)[];
  msg: string;
  input: unknown;
}

/** The issues must have been gathered with `reportInput`. */
export function complaintsOf({ issues }: z.ZodError, within: readonly string[] = []): Complaint[] {
  return issues.map(({ code, path, message, input }) => ({
    type: input === undefined ? 'missing' : code === 'unrecognized_keys' ? 'extra_forbidden' : code,
    loc: [...within, ...path.map((part) => (typeof part === 'number' ? part : String(part)))],
    msg: message,
    input: input ?? null,
  }));
}

export function validatorFor({
  schema,
}: {
  schema: z.ZodType;
}): (data: unknown) => { value: unknown } | { error: Error } {
  return (data) => {
    const { data: value, error } = schema.safeParse(data ?? {}, { reportInput: true });
    return error ? { error } : { value };
  };
}

export function refuse(error: FastifyError | Error, _request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { statusCode = 500, validationContext } = error as FastifyError;
  if (error instanceof z.ZodError)
    return reply
      .code(422)
      .send({ detail: complaintsOf(error, [validationContext === 'querystring' ? 'query' : 'body']) });
  if (error instanceof SyntaxError)
    return reply.code(422).send({ detail: [{ type: 'json_invalid', loc: ['body'], msg: error.message, input: {} }] });
  if (error instanceof HttpError) return reply.code(error.status).send({ detail: error.message });
  if (error instanceof Refusal) return reply.code(STATUSES[error.ground]).send({ detail: error.message });
  if (error instanceof UserError) return reply.code(400).send({ detail: error.message });
  return reply.code(statusCode).send({ detail: statusCode < 500 ? error.message : reported(error) });
}
