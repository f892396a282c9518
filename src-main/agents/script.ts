import { scriptLines } from '#engine/shell/script-lines.ts';
import { type Agent, recital } from './agent.ts';

/** Runs each complete command of some shell text as one step. */
export function scriptAgent(script: string): Agent {
  return recital(scriptLines(script).map((command) => ({ command, reasoning: '' })));
}
