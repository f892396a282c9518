import { Command, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCurrent } from '../playing/current.ts';
import { navigate, useRoute } from './navigation.ts';
import { openPalette } from './palette.tsx';
import { PLACES } from './places.ts';

const INCIDENT = { screen: 'playing', label: 'Incident', icon: Siren } as const;

export function Rail(): ReactNode {
  const { route } = useRoute();
  const { episode } = useCurrent();
  const current = route.screen === 'debrief' || route.screen === 'replay' ? 'history' : route.screen;
  return (
    <nav className="rail" aria-label="Main">
      <svg className="logo" viewBox="0 0 32 32" role="img" aria-label="Brownout">
        <rect width="32" height="32" rx="8" />
        <path d="M6 12h6l3 10h3l3-10h5" />
      </svg>
      {[...PLACES, ...(episode ? [INCIDENT] : [])].map(({ screen, label, icon: Icon }) => (
        <button
          key={screen}
          type="button"
          aria-current={screen === current ? 'page' : undefined}
          onClick={() => navigate({ screen })}
        >
          <Icon className={screen === 'playing' ? 'bad' : undefined} />
          {label}
        </button>
      ))}
      <button type="button" className="rail-last" title="Command palette (Ctrl+Shift+P)" onClick={openPalette}>
        <Command />
        Palette
      </button>
    </nav>
  );
}
