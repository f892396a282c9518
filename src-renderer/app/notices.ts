import { create } from 'zustand';
import { messageOf } from './api.ts';

/** The last thing that went wrong outside any one screen's own content. */
export const useNotice = create<{ message: string | null }>(() => ({ message: null }));

export function reportError(error: unknown): void {
  useNotice.setState({ message: messageOf(error) });
}

export function dismissNotice(): void {
  useNotice.setState({ message: null });
}
