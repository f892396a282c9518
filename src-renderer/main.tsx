import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { followJobs } from './agents/store.ts';
import { App } from './app/app.tsx';
import { reportError } from './app/notices.ts';
import { followProjectorShortcut } from './app/projector.ts';
import { loadSettings, token } from './app/settings.ts';
import { connectBridge } from './app/socket-bridge.ts';
import { resumeMatchAfterReload } from './arena/live-match.ts';
import { followCalls } from './calls/store.ts';
import { followOpenedFiles } from './class/intake.ts';
import { EmptyState } from './components/empty-state.tsx';
import { resumeAfterReload } from './playing/current.ts';
import { GameMaster } from './room/game-master.tsx';

const LOCKED_OUT = (
  <main>
    <EmptyState
      icon={KeyRound}
      title="This page needs its key"
      text="Open the whole address that “brownout serve” printed, or the one in the app’s Settings. It changes with each launch."
    />
  </main>
);

async function firstScreen(): Promise<ReactNode> {
  // Only the desktop app has put a bridge there.
  const bridge = window.brownout ?? (await connectBridge(reportError));
  if (!bridge) return LOCKED_OUT;
  window.brownout ??= bridge;
  // A terminal measures its cells once, so its font must be there first.
  await Promise.all([loadSettings().catch(reportError), document.fonts.load(`1em ${token('--mono')}`)]);
  const isGameMaster = location.hash === '#game-master';
  if (!isGameMaster) {
    followCalls();
    followProjectorShortcut();
    await resumeAfterReload();
    await resumeMatchAfterReload();
    followOpenedFiles();
    followJobs().catch(reportError);
  }
  return isGameMaster ? <GameMaster /> : <App />;
}

const root = document.getElementById('root');
if (root) createRoot(root).render(await firstScreen());
