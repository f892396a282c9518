import { Menu, type MenuItemConstructorOptions } from 'electron';

/** On macOS shortcuts use the Command key, so the standard menus are in no one's way. */
const MAC: MenuItemConstructorOptions[] = [
  { role: 'appMenu' },
  { role: 'editMenu' },
  { label: 'View', submenu: [{ role: 'reload' }, { role: 'togglefullscreen' }] },
  { role: 'windowMenu' },
];

/** Elsewhere they take Shift too, as in a terminal emulator: Ctrl-C, Ctrl-R and Ctrl-W belong to the shell. */
const OTHERS: MenuItemConstructorOptions[] = [
  { label: 'File', submenu: [{ role: 'quit', accelerator: 'Ctrl+Shift+Q' }] },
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
];

/** No label has an `&`, which would take Alt-F and its like from the line editor. */
export function installMenu(): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(process.platform === 'darwin' ? MAC : OTHERS));
}
