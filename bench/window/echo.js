// Types in an arena match while a policy is trained, and prints how many milliseconds each key took to appear.
import { setTimeout } from 'node:timers/promises';
import { atPrompt, call, press, withApp } from './app.js';

const LINE = 'grep -c error /etc/passwd';
const LINES = 12;
/** About a quick typist's pace, and out of step with the display's frames. */
const KEY_GAP_MS = 41;

/**
 * Runs in the page. Both clocks start when the browser gets a key. One stops when the page hears of it, and the other
 * when the terminal's rows hold the key, which is at the display's next frame.
 * @returns {void}
 */
function watchEchoes() {
  const rows = document.activeElement.closest('.xterm').querySelector('.xterm-rows');
  let waiting = [];
  let typed = '';
  window.echoes = { waits: [], shown: [] };
  const onKey = ({ key, timeStamp }) => {
    typed = key === 'Enter' ? '' : typed + key;
    if (key === 'Enter' || key === ' ') return;
    waiting.push({ typed, timeStamp });
    window.echoes.waits.push(performance.now() - timeStamp);
  };
  window.addEventListener('keydown', onKey, { capture: true });
  new MutationObserver(() => {
    const line = rows.textContent.split('$ ').at(-1);
    const shown = waiting.filter((key) => line.startsWith(key.typed));
    window.echoes.shown.push(...shown.map((key) => performance.now() - key.timeStamp));
    waiting = waiting.filter((key) => !shown.includes(key));
  }).observe(rows, { childList: true, subtree: true, characterData: true });
}

const echoes = await withApp(async (page) => {
  await press(page, 'Arena');
  await call(page, 'training.start', { algorithm: 'ppo', drills: 'single-host', minutes: 10, seed: 1 });
  await page.getByLabel('Drill', { exact: true }).selectOption('nginx_misconfiguration');
  await page.getByLabel('Seed').fill('1');
  await page.getByLabel('Contestant A').selectOption('person');
  await page.getByLabel('Contestant B').selectOption('random');
  await press(page, 'Start the match');
  await atPrompt(page);
  await page.evaluate(watchEchoes);
  for (let line = 0; line < LINES; line++) {
    for (const key of LINE) await Promise.all([page.keyboard.press(key), setTimeout(KEY_GAP_MS)]);
    await atPrompt(page, /passwd\s*$/);
    await page.keyboard.press('Enter');
    await atPrompt(page);
  }
  const [match] = await call(page, 'match.list', { limit: 1 });
  const training = await call(page, 'training.get');
  if (match.sides[1].state !== 'live' || training.state !== 'running')
    throw new Error('the match or the training ended before the typing did');
  return page.evaluate(() => window.echoes);
});
if (echoes.shown.length !== LINES * LINE.replaceAll(' ', '').length)
  throw new Error('some keys were not seen to appear');
console.log(JSON.stringify(echoes));
