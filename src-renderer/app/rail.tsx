import { Command, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMatch } from '../arena/live-match.ts';
import { useCurrent } from '../playing/current.ts';
import { navigate, type Route, useRoute } from './navigation.ts';
import { openPalette } from './palette.tsx';
import { PLACES } from './places.ts';
import { useProjectorAction } from './projector.ts';
import { useSettings } from './settings.ts';

const INCIDENT = { screen: 'playing', label: 'Incident', icon: Siren } as const;
const MATCH = { screen: 'match', label: 'Match', icon: Siren } as const;

/** The screens that belong to another's entry. */
const PARENTS: Partial<Record<Route['screen'], Route['screen']>> = {
  assignments: 'class',
  comparison: 'history',
  debrief: 'history',
  learning: 'drills',
  replay: 'history',
  verdict: 'arena',
  'match-replay': 'arena',
};

export function Rail(): ReactNode {
  const { route } = useRoute();
  const { episode } = useCurrent();
  const isInMatch = useMatch(({ match }) => match !== null);
  const projector = useProjectorAction();
  const projecting = useSettings((settings) => settings.projecting);
  const current = PARENTS[route.screen] ?? route.screen;
  return (
    <nav className="rail" aria-label="Main">
      <svg className="logo" viewBox="0 0 32 32" role="img" aria-label="Brownout">
        <rect width="32" height="32" rx="8" />
        <path d="M6 12h6l3 10h3l3-10h5" />
      </svg>
      {[...PLACES, ...(episode ? [INCIDENT] : []), ...(isInMatch ? [MATCH] : [])].map(
        ({ screen, label, icon: Icon }) => (
          <button
            key={screen}
            type="button"
            aria-current={screen === current ? 'page' : undefined}
            onClick={() => navigate({ screen })}
          >
            <Icon className={Icon === Siren ? 'bad' : undefined} />
            {label}
          </button>
        ),
      )}
      <button
        type="button"
        className="rail-last"
        title={`Large type (${projector.shortcut})`}
        aria-pressed={projecting}
        // The keyboard stays in the terminal.
        onMouseDown={(event) => event.preventDefault()}
        onClick={projector.run}
      >
        <projector.icon />
        Projector
      </button>
      <button type="button" title="Command palette (Ctrl+Shift+P)" onClick={openPalette}>
        <Command />
        Palette
      </button>
    </nav>
  );
}
