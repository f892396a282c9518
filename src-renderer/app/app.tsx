import './app.css';
import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Agents } from '../agents/agents.tsx';
import { Arena } from '../arena/arena.tsx';
import { useMatch } from '../arena/live-match.ts';
import { Match } from '../arena/match.tsx';
import { MatchReplay } from '../arena/match-replay.tsx';
import { Verdict } from '../arena/verdict.tsx';
import { Assignments } from '../assignments/assignments.tsx';
import { Class } from '../class/class.tsx';
import { IconButton } from '../components/button.tsx';
import { Debrief } from '../debrief/debrief.tsx';
import { Drills } from '../drills/drills.tsx';
import { Comparison } from '../forks/comparison.tsx';
import { History } from '../history/history.tsx';
import { Learning } from '../learning/learning.tsx';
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
    case 'class':
      return <Class />;
    case 'assignments':
      return <Assignments />;
    case 'settings':
      return <SettingsScreen />;
    case 'debrief':
      return <Debrief key={route.id} id={route.id} />;
    case 'replay':
      return <Replay key={route.id} id={route.id} step={route.step} />;
    case 'comparison':
      return <Comparison key={route.ids.join()} ids={route.ids} replaying={route.replaying} />;
    case 'learning':
      return <Learning />;
    case 'arena':
      return <Arena />;
    case 'verdict':
      return <Verdict key={route.id} id={route.id} />;
    case 'match-replay':
      return <MatchReplay key={route.id} id={route.id} />;
    case 'match':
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
  const match = useMatch((state) => state.match);
  return (
    <div className="app">
      <Rail />
      <main>
        <Screen route={route} />
        {/* It stays mounted behind the other screens, so that a visit to Settings loses nothing. */}
        {episode && <Playing key={episode.id} episode={episode} visible={route.screen === 'playing'} />}
        {match && <Match key={match.record.summary.id} match={match} visible={route.screen === 'match'} />}
        {/* A live region stays audible while a dialog hides the rest of the page. */}
        <div aria-live="assertive">
          <Notice />
        </div>
      </main>
      <Palette />
    </div>
  );
}
