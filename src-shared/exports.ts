import { z } from 'zod';
import { HistoryFilter } from './history-filter.ts';

export interface FormatFacts {
  label: string;
  extension: string;
  /** Where several episodes make another kind of file. */
  extensionOfSet?: string;
  description: string;
  /** Its writer gives bytes, which a terminal cannot show. */
  binary?: true;
}

const FACTS = {
  html: {
    label: 'Web page',
    extension: 'html',
    description: 'The report with its graphs, as one file that opens offline.',
  },
  md: { label: 'Markdown', extension: 'md', description: 'The report, to paste into a wiki or a ticket.' },
  cast: { label: 'Recording', extension: 'cast', description: 'The terminal for asciinema, with markers.' },
  csv: { label: 'Gradebook', extension: 'csv', description: 'A row for each episode, for a spreadsheet.' },
  json: { label: 'JSON', extension: 'json', description: 'The whole record, for scripts and analysis.' },
  bundle: {
    label: 'Bundle',
    extension: 'brownout',
    description: 'To hand in, or to import into another Brownout without loss.',
    binary: true,
  },
  sft: { label: 'OpenAI chats', extension: 'jsonl', description: 'JSON Lines for fine-tuning with OpenAI.' },
  'sft-trl': {
    label: 'TRL chats',
    extension: 'jsonl',
    description: 'JSON Lines for fine-tuning with Hugging Face TRL.',
  },
  atif: {
    label: 'ATIF',
    extension: 'json',
    extensionOfSet: 'jsonl',
    description: 'Trajectories for Harbor, one for each role.',
  },
} satisfies Record<string, FormatFacts>;

export type ExportFormat = keyof typeof FACTS;
/** Each has its writer in api/exports/writers.ts. */
export const FORMATS: Record<ExportFormat, FormatFacts> = FACTS;
export const ExportFormat = z.enum(Object.keys(FORMATS) as [ExportFormat, ...ExportFormat[]]);

/** The episodes with these ids, or else all of them; of those, the ones that pass the filter. */
export const ExportSelection = z.object({
  ids: z.array(z.string().min(1).max(64)).optional(),
  filter: HistoryFilter.optional(),
});
export type ExportSelection = z.infer<typeof ExportSelection>;

export const ExportOrder = ExportSelection.extend({ format: ExportFormat, compact: z.boolean().optional() });
export type ExportOrder = z.infer<typeof ExportOrder>;

/** A large export comes in pieces, so that the main process never holds all of it. */
export interface ExportPiece {
  fileName: string;
  text: string;
  encoding: 'utf8' | 'base64';
  /** What to ask `history.exportMore` for, or null at the end. */
  rest: string | null;
}

export const EXPORT_REQUESTS = {
  /** The renderer offers the result as a download. `id` is short for `ids` with one entry. */
  'history.export': ExportOrder.extend({ id: z.string().min(1).max(64).optional() }),
  /** The `html` report, printed. Only the app can. */
  'history.exportPdf': ExportSelection,
  'history.exportMore': z.object({ rest: z.string().max(64) }),
} as const;

export interface ExportResponses {
  'history.export': ExportPiece;
  'history.exportPdf': ExportPiece;
  'history.exportMore': ExportPiece;
}
