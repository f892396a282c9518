import type { EpisodeEvent } from '#shared/events.ts';
import type { Input, Prompt } from '#shared/terminal.ts';

export const SHELL: Prompt = { kind: 'line', text: '$ ', program: 'bash', continuation: false };
export const BUSY: Prompt = { kind: 'busy' };

export function editor(text: string, failed = false): Prompt {
  return { kind: 'editor', flavour: 'vi', path: '/etc/motd', text, message: failed ? 'E212' : 'ok', failed };
}

export function prompted(prompt: Prompt, terminal = 1, at = 0): EpisodeEvent {
  return { type: 'prompt', at, terminal, seat: 'solo', host: 'web-1', prompt };
}

export function typed(input: Input, at = 0): EpisodeEvent {
  return { type: 'input', at, slice: 0, actor: 'player', input };
}

export function saved(text: string, quit: boolean, at = 0): EpisodeEvent {
  return typed({ kind: 'edit', terminal: 1, text, quit }, at);
}

export function stepped(step: number, at: number): EpisodeEvent {
  return {
    type: 'step',
    at,
    terminal: 1,
    step,
    startedAt: 0,
    seat: 'solo',
    actor: 'player',
    reasoning: null,
    command: 'ls',
    status: 0,
  };
}
