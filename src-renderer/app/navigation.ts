import { create } from 'zustand';

export type Route =
  | { screen: 'drills' | 'agents' | 'history' | 'settings' | 'playing' }
  | { screen: 'debrief'; id: string }
  | { screen: 'replay'; id: string; step?: number };

export const useRoute = create<{ route: Route }>(() => ({ route: { screen: 'drills' } }));

export function navigate(route: Route): void {
  useRoute.setState({ route });
}
