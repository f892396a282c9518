// Prints how many milliseconds it took, several times over, from starting the app to the echo of a first key.
import { atPrompt, press, withApp } from './app.js';

const LAUNCHES = 5;

const launches = [];
while (launches.length < LAUNCHES) {
  const start = performance.now();
  await withApp(async (page) => {
    await press(page, 'Every page is a 502');
    const listMs = performance.now() - start;
    await press(page, 'Practise');
    await atPrompt(page);
    await page.keyboard.press('x');
    await atPrompt(page, /\$\sx\s*$/);
    launches.push({ listMs, promptMs: performance.now() - start });
  });
}
console.log(JSON.stringify(launches));
