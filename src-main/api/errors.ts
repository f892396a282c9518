import { UserError } from '#engine/errors.ts';

export { UserError };

/** The request itself is wrong, as with an unknown name. Anything else that fails was at least asked for properly. */
export class UsageError extends UserError {}

/** What to tell the user. A fault of ours also goes to standard error, with its stack. */
export function reported(error: unknown): string {
  if (error instanceof UserError) return error.message;
  console.error(error);
  return `Brownout hit a fault of its own: ${error instanceof Error ? error.message : String(error)}`;
}
