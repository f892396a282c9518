import type { OpenFile, Tab } from '../episode/scene.ts';

const prefixOf = (episode: string): string => `draft:${episode}:`;

/** Where the unsaved text of one visit to a file is kept. */
export function draftKey(episode: string, file: OpenFile): string {
  return prefixOf(episode) + file.visit;
}

/** Forgets an episode's drafts, except those of editors that are open in `tabs`. */
export function forgetDrafts(episode: string, tabs: Tab[]): void {
  const open = tabs.map((tab) => tab.file ?? tab.closingFile).map((file) => file && draftKey(episode, file));
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(prefixOf(episode)) && !open.includes(key)) localStorage.removeItem(key);
  }
}
