// Stands in for a web browser: a plain window on the last argument, with no preload script.
import { app, BrowserWindow } from 'electron';

app.whenReady().then(() => new BrowserWindow({ width: 1400, height: 900 }).loadURL(process.argv.at(-1)));
