import { Bot, History, LayoutGrid, type LucideIcon, School, Settings, Swords } from 'lucide-react';

interface Place {
  screen: 'drills' | 'arena' | 'agents' | 'history' | 'class' | 'settings';
  label: string;
  icon: LucideIcon;
}

/** The screens that the rail and the palette lead to. */
export const PLACES: Place[] = [
  { screen: 'drills', label: 'Drills', icon: LayoutGrid },
  { screen: 'arena', label: 'Arena', icon: Swords },
  { screen: 'agents', label: 'Agents', icon: Bot },
  { screen: 'history', label: 'History', icon: History },
  { screen: 'class', label: 'Class', icon: School },
  { screen: 'settings', label: 'Settings', icon: Settings },
];
