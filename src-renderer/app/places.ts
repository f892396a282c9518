import { Bot, History, LayoutGrid, type LucideIcon, Settings, Swords } from 'lucide-react';

interface Place {
  screen: 'drills' | 'arena' | 'agents' | 'history' | 'settings';
  label: string;
  icon: LucideIcon;
}

/** The screens that the rail and the palette lead to. */
export const PLACES: Place[] = [
  { screen: 'drills', label: 'Drills', icon: LayoutGrid },
  { screen: 'arena', label: 'Arena', icon: Swords },
  { screen: 'agents', label: 'Agents', icon: Bot },
  { screen: 'history', label: 'History', icon: History },
  { screen: 'settings', label: 'Settings', icon: Settings },
];
