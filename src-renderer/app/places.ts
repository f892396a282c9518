import { Bot, History, LayoutGrid, type LucideIcon, Settings } from 'lucide-react';

interface Place {
  screen: 'drills' | 'agents' | 'history' | 'settings';
  label: string;
  icon: LucideIcon;
}

/** The screens that the rail and the palette lead to. */
export const PLACES: Place[] = [
  { screen: 'drills', label: 'Drills', icon: LayoutGrid },
  { screen: 'agents', label: 'Agents', icon: Bot },
  { screen: 'history', label: 'History', icon: History },
  { screen: 'settings', label: 'Settings', icon: Settings },
];
