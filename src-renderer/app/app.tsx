import './app.css';
import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Agents } from '../agents/agents.tsx';
import { IconButton } from '../components/button.tsx';
import { Debrief } from '../debrief/debrief.tsx';
import { Drills } from '../drills/drills.tsx';
import { History } from '../history/history.tsx';
import { useCurrent } from '../playing/current.ts';
import { Playing } from '../playing/playing.tsx';
import { Replay } from '../replay/replay.tsx';
import { SettingsScreen } from '../settings/settings-screen.tsx';
import { type Route, useRoute } from './navigation.ts';
import { dismissNotice, useNotice } from './notices.ts';
import { Palette } from './palette.tsx';
import { Rail } from './rail.tsx';

function Screen({ route }: { route: Route }): ReactNode {
  switch (route.screen) {
    case 'drills':
      return <Drills />;
    case 'agents':
      return <Agents />;
    case 'history':
      return <History />;
    case 'settings':
      return <SettingsScreen />;
    case 'debrief':
      return <Debrief key={route.id} id={route.id} />;
    case 'replay':
      return <Replay key={route.id} id={route.id} step={route.step} />;
    case 'playing':
      return null;
  }
}

function Notice(): ReactNode {
  const { message } = useNotice();
  if (message === null) return null;
  return (
    <div className="notice" role="alert">
      <CircleAlert className="bad" />
      <p>{message}</p>
      <IconButton icon={X} label="Dismiss" onClick={dismissNotice} />
    </div>
  );
}

export function App(): ReactNode {
  const { route } = useRoute();
  const { episode } = useCurrent();
  return (
    <div className="app">
      <Rail />
      <main>
        <Screen route={route} />
        {/* It stays mounted behind the other screens, so that a visit to Settings loses nothing. */}
        {episode && <Playing key={episode.id} episode={episode} visible={route.screen === 'playing'} />}
        {/* A live region stays audible while a dialog hides the rest of the page. */}
        <div aria-live="assertive">
          <Notice />
        </div>
      </main>
      <Palette />
    </div>
  );
}
