import { create } from 'zustand';

export type Route =
  | { screen: 'drills' | 'arena' | 'match' | 'agents' | 'history' | 'settings' | 'playing' }
  | { screen: 'class' | 'assignments' }
  | { screen: 'debrief' | 'verdict' | 'match-replay'; id: string }
  | { screen: 'learning' }
  | { screen: 'comparison'; ids: [string, string]; replaying?: boolean }
  | { screen: 'replay'; id: string; step?: number };

export const useRoute = create<{ route: Route }>(() => ({ route: { screen: 'drills' } }));

export function navigate(route: Route): void {
  useRoute.setState({ route });
}
