import { app, dialog, Menu, type MenuItemConstructorOptions } from 'electron';

type Item = MenuItemConstructorOptions;

const OPENABLE = { name: 'Bundles and assignments', extensions: ['brownout', 'yaml', 'yml'] };

/** On macOS shortcuts use the Command key, so the standard menus are in no one's way. */
const macMenus = (open: Item): Item[] => [
  { role: 'appMenu' },
  { label: 'File', submenu: [{ ...open, accelerator: 'Command+O' }] },
  { role: 'editMenu' },
  { label: 'View', submenu: [{ role: 'reload' }, { role: 'togglefullscreen' }] },
  { role: 'windowMenu' },
];

/** Elsewhere they take Shift too, as in a terminal emulator: Ctrl-C, Ctrl-R and Ctrl-W belong to the shell. */
const otherMenus = (open: Item): Item[] => [
  {
    label: 'File',
    submenu: [
      { ...open, accelerator: 'Ctrl+Shift+O' },
      { role: 'quit', accelerator: 'Ctrl+Shift+Q' },
    ],
  },
  {
    label: 'Edit',
    submenu: [
      { role: 'cut', accelerator: 'Ctrl+Shift+X' },
      { role: 'copy', accelerator: 'Ctrl+Shift+C' },
      { role: 'paste', accelerator: 'Ctrl+Shift+V' },
    ],
  },
  {
    label: 'View',
    submenu: [
      { role: 'reload', accelerator: 'Ctrl+Shift+R' },
      { role: 'togglefullscreen', accelerator: 'F11' },
    ],
  },
  { label: 'Help', submenu: [{ role: 'about', label: 'About Brownout' }] },
];

/** No label has an `&`, which would take Alt-F and its like from the line editor. */
export function installMenu(openFiles: (paths: string[]) => void): void {
  async function choose(): Promise<void> {
    const { filePaths } = await dialog.showOpenDialog({
      filters: [OPENABLE],
      properties: ['openFile', 'multiSelections'],
    });
    openFiles(filePaths);
  }

  const menus = process.platform === 'darwin' ? macMenus : otherMenus;
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus({ label: 'Open a bundle or an assignment…', click: choose })));
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
}
