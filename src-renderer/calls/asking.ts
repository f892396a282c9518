import { create } from 'zustand';
import { messageOf } from '../app/api.ts';

interface Asking {
  isBusy: boolean;
  error: string | null;
}

const IDLE: Asking = { isBusy: false, error: null };

/** An answer takes long, and may come or fail while another tab or screen is shown. */
const useAskings = create<Record<string, Asking>>(() => ({}));

/** How a question to the coach or a judge stands. `ask` tells whether it went well. */
export function useAsking(
  episode: string,
  role: string,
): Asking & { ask(request: Promise<unknown>): Promise<boolean> } {
  const key = `${episode} ${role}`;
  async function ask(request: Promise<unknown>): Promise<boolean> {
    useAskings.setState({ [key]: { isBusy: true, error: null } });
    const error = await request.then(() => null, messageOf);
    useAskings.setState({ [key]: { isBusy: false, error } });
    return error === null;
  }
  return { ...useAskings((askings) => askings[key] ?? IDLE), ask };
}
