import { create } from 'zustand';
import { describeArrivals } from '#shared/class.ts';
import { ASSIGNMENT_FILE_BYTES, BUNDLE_BYTES } from '#shared/limits.ts';
import type { OpenedFilesBridge } from '#shared/opened-files.ts';
import { call, messageOf } from '../app/api.ts';
import { base64Of } from '../app/files.ts';
import { navigate, useRoute } from '../app/navigation.ts';
import { reportError } from '../app/notices.ts';

declare global {
  interface Window {
    openedFiles?: OpenedFilesBridge;
  }
}

export interface Receipt {
  number: number;
  file: string;
  refused: boolean;
  text: string;
}

interface Intake {
  waiting: File[];
  receipts: Receipt[];
  /** Rises with each file that was taken, so that the screens load again. */
  taken: number;
}

/** The files that were chosen or dropped. They are taken one by one, also while another screen is shown. */
export const useIntake = create<Intake>(() => ({ waiting: [], receipts: [], taken: 0 }));

const isAssignment = ({ name }: File): boolean => /\.ya?ml(\.txt)?$/i.test(name);

async function take(file: File): Promise<string> {
  const { name, size } = file;
  const limit = isAssignment(file) ? ASSIGNMENT_FILE_BYTES : BUNDLE_BYTES;
  if (size > limit) throw new Error(`It is larger than the limit of ${limit / 2 ** 20} MiB.`);
  const base64 = await base64Of(file);
  if (isAssignment(file)) {
    await call('assignments.open', { name, base64 });
    return 'The assignment was opened.';
  }
  const report = await call('class.import', { name, base64 });
  if (report.error !== null) throw new Error(report.error);
  return describeArrivals(report);
}

/** The receipt already names the file. */
const withoutName = (message: string, { name }: File): string =>
  message
    .split('\n')
    .map((line) => (line.startsWith(`${name}:`) ? line.slice(name.length + 1).replace(/^\d+:/, 'Line $&') : line))
    .join('\n');

async function takeWaiting(): Promise<void> {
  for (let file = useIntake.getState().waiting[0]; file; file = useIntake.getState().waiting[0]) {
    const outcome = await take(file).then(
      (text) => ({ refused: false, text }),
      (error: unknown) => ({ refused: true, text: withoutName(messageOf(error), file) }),
    );
    const { waiting, receipts, taken } = useIntake.getState();
    useIntake.setState({
      waiting: waiting.slice(1),
      receipts: [...receipts, { number: receipts.length, file: file.name, ...outcome }],
      taken: taken + Number(!outcome.refused),
    });
  }
}

/** Takes bundles and assignments alike, and shows the screen on which they will appear. */
export function takeFiles(files: File[]): void {
  if (files.length === 0) return;
  const screen = files.every(isAssignment) ? 'assignments' : 'class';
  if (useRoute.getState().route.screen !== screen) navigate({ screen });
  const { waiting, receipts } = useIntake.getState();
  const isBusy = waiting.length > 0;
  useIntake.setState({ waiting: [...waiting, ...files], receipts: isBusy ? receipts : [] });
  if (!isBusy) void takeWaiting();
}

/** Takes what is opened from the File menu or a file manager. */
export function followOpenedFiles(): void {
  window.openedFiles?.subscribe((opened) => {
    takeFiles(opened.flatMap((file) => ('bytes' in file ? [new File([file.bytes], file.name)] : [])));
    for (const file of opened) if ('error' in file) reportError(new Error(file.error));
  });
}

/** The file that is being read is still taken. */
export function skipWaiting(): void {
  useIntake.setState(({ waiting }) => ({ waiting: waiting.slice(0, 1) }));
}

export function dismissReceipts(): void {
  useIntake.setState({ receipts: [] });
}
