import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { createRoot } from 'react-dom/client';
import { followJobs } from './agents/store.ts';
import { App } from './app/app.tsx';
import { reportError } from './app/notices.ts';
import { followProjectorShortcut } from './app/projector.ts';
import { loadSettings, token } from './app/settings.ts';
import { resumeMatchAfterReload } from './arena/live-match.ts';
import { followCalls } from './calls/store.ts';
import { resumeAfterReload } from './playing/current.ts';
import { GameMaster } from './room/game-master.tsx';

// A terminal measures its cells once, so its font must be there first.
await Promise.all([loadSettings().catch(reportError), document.fonts.load(`1em ${token('--mono')}`)]);
const isGameMaster = location.hash === '#game-master';
if (!isGameMaster) {
  followCalls();
  followProjectorShortcut();
  await resumeAfterReload();
  await resumeMatchAfterReload();
  followJobs().catch(reportError);
}

const root = document.getElementById('root');
if (root) createRoot(root).render(isGameMaster ? <GameMaster /> : <App />);
