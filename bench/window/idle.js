// Pauses a drill on the live clock, and prints the share of one core that all of the app's processes then use.
import { setTimeout } from 'node:timers/promises';
import { atPrompt, call, press, withApp } from './app.js';

const SETTLE_MS = 5000;
const WATCH_MS = 10_000;

const share = await withApp(async (page, electron) => {
  const cpuMs = async () => {
    const processes = await electron.evaluate(({ app }) => app.getAppMetrics());
    return 1000 * processes.reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0);
  };
  await press(page, 'Every page is a 502');
  await press(page, 'Go on call');
  await atPrompt(page);
  const { episodes } = await call(page, 'history.list', { limit: 1 });
  await call(page, 'episode.pause', { id: episodes[0].id, paused: true });
  await setTimeout(SETTLE_MS);
  const before = await cpuMs();
  await setTimeout(WATCH_MS);
  return ((await cpuMs()) - before) / WATCH_MS;
});
console.log(JSON.stringify(share));
