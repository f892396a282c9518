import type { Diagnosis, Steps } from '../page.ts';
import type { Situation } from '../situation.ts';
import { worstGuesser } from './logins.ts';

export interface Answer {
  text: string;
  diagnosis?: Diagnosis;
}

/** Reads of what is over do not go stale. */
const NEVER = /$^/;

function* firstFailure(situation: Situation, question: string, status: string): Steps<Answer | undefined> {
  const names = situation.frame.services.map(({ name }) => name);
  const service = names.find((name) => question.includes(name)) ?? 'app';
  const lines = yield* situation.look(
    `grep -m 3 ' ${status} ' /var/log/${service}.log`,
    `The first lines with status ${status} give the time, and what went wrong.`,
    NEVER,
  );
  const [text] = /\d\d:\d\d:\d\d/.exec(lines) ?? [];
  if (!text) return undefined;
  const component = names.find((name) => lines.includes(`error="${name}`));
  if (!component) return { text };
  const journal = yield* situation.look(
    `journalctl -u ${component} -n 6`,
    `They blame ${component}, so see what happened to it then.`,
    NEVER,
  );
  return { text, diagnosis: { component, cause: journal.includes('Stopped ') ? 'stopped' : 'crashed' } };
}

/** Somebody wants to know who, or since when. */
export function* answerTo(situation: Situation, question: string): Steps<Answer | undefined> {
  const [status] = /\b[45]\d\d\b/.exec(question) ?? [];
  if (status && /\b(?:time|when)\b/i.test(question)) return yield* firstFailure(situation, question, status);
  const guesser = /\b(?:address|IP)\b/.test(question) ? yield* worstGuesser(situation) : undefined;
  return guesser && { text: guesser.address };
}
