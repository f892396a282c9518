// Opens the only episode in $BROWNOUT_HOME in the real window, and prints how many milliseconds each seek took.
import { withApp } from './app.js';

const WARM_UP = 5;
const SEEKS = 100;
/** Its multiples land all over the episode, far from each other and in both directions. */
const GOLDEN_RATIO = 0.618034;

/**
 * Runs in the page. The clock stops after the frame in which the terminal's new rows and the panels are painted.
 * @param {number} share
 * @returns {Promise<number>}
 */
async function seek(share) {
  const scrubber = document.querySelector('.scrubber input');
  const terminal = document.querySelector('.terminal-session');
  if (!scrubber || !terminal) throw new Error('the replay is not open');
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      requestAnimationFrame(() => port2.postMessage(null));
    });
  await painted();
  const before = terminal.textContent;
  const parsed = new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(terminal, { attributeFilter: ['data-drawn'] });
  });
  const start = performance.now();
  scrubber.valueAsNumber = Math.round(share * Number(scrubber.max));
  scrubber.dispatchEvent(new Event('input', { bubbles: true }));
  await parsed;
  await painted();
  const ms = performance.now() - start;
  const shown = terminal.textContent;
  await painted();
  if (shown === before && terminal.textContent !== shown)
    throw new Error('the clock stopped before the terminal was drawn');
  return ms;
}

await withApp(async (page) => {
  await page.getByRole('button', { name: 'History', exact: true }).click();
  await page.getByRole('button', { name: 'Replay', exact: true }).click();
  await page.locator('[data-drawn]').waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const cpuMs = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
  };
  const seeks = [];
  for (let index = 1; index <= WARM_UP + SEEKS; index++) {
    const before = await cpuMs();
    const ms = await page.evaluate(seek, (index * GOLDEN_RATIO) % 1);
    seeks.push({ ms, cpuMs: (await cpuMs()) - before });
  }
  console.log(JSON.stringify(seeks.slice(WARM_UP)));
});
