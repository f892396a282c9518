import { z } from 'zod';
import { EDITOR_FILE_BYTES, LONGEST_WAIT_MS, PERSON_NAME_CHARS, STAKEHOLDER_QUESTION_CHARS } from './limits.ts';
import { Seat } from './team.ts';

export const TerminalId = z.int().min(1);
export type TerminalId = z.infer<typeof TerminalId>;

const terminal = TerminalId;
const size = { columns: z.int().min(2).max(1000), rows: z.int().min(1).max(500) };

export const StakeholderQuestion = z.strictObject({
  from: z.string().trim().min(1).max(PERSON_NAME_CHARS),
  asks: z.string().trim().min(1).max(STAKEHOLDER_QUESTION_CHARS),
});

/** What only a game master can do. */
export const RoomInput = z.discriminatedUnion('kind', [
  StakeholderQuestion.extend({ kind: z.literal('stakeholder') }),
  /** `fault` is a token that tells a player nothing. */
  z.object({ kind: z.literal('inject'), fault: z.int() }),
  z.object({ kind: z.literal('pause'), paused: z.boolean() }),
]);
export type RoomInput = z.infer<typeof RoomInput>;

/** Everything a player or a game master can do to an episode. A run is a pure function of drill, seed and these. */
export const Input = z.discriminatedUnion('kind', [
  /** An episode starts with a terminal for each seat. A new one takes any id that has not been used, and by default the first seat. */
  z.object({ kind: z.literal('open'), terminal, seat: Seat.optional(), ...size }),
  z.object({ kind: z.literal('close'), terminal }),
  z.object({ kind: z.literal('resize'), terminal, ...size }),
  /** Answers a `line` prompt. A pasted block is one line with newlines in it. Only an agent gives its `reasoning`. */
  z.object({ kind: z.literal('line'), terminal, text: z.string(), reasoning: z.string().optional() }),
  /** Answers a `keys` prompt with one key press, as the terminal encodes it. */
  z.object({ kind: z.literal('key'), terminal, key: z.string().min(1).max(16) }),
  /** Ctrl-C, Ctrl-Z and Ctrl-D. */
  z.object({ kind: z.literal('signal'), terminal, signal: z.enum(['INT', 'TSTP', 'EOF']) }),
  /** Answers an `editor` prompt: save `text` if it is given, then leave if `quit`. */
  z.object({
    kind: z.literal('edit'),
    terminal,
    text: z.string().max(EDITOR_FILE_BYTES).optional(),
    quit: z.boolean(),
  }),
  z.object({ kind: z.literal('wait'), ms: z.int().min(1).max(LONGEST_WAIT_MS) }),
  /** A question to the coach. Unless it is put to a model, the drill's next hint answers it. */
  z.object({ kind: z.literal('question'), text: z.string(), toModel: z.boolean() }),
  /** What the coach's model answered. */
  z.object({ kind: z.literal('advice'), text: z.string() }),
  ...RoomInput.options,
]);
export type Input = z.infer<typeof Input>;
export type TerminalInput = Extract<Input, { terminal: TerminalId }>;
export type CoachInput = Extract<Input, { kind: 'question' | 'advice' }>;

export const isForCoach = (input: Input): input is CoachInput => input.kind === 'question' || input.kind === 'advice';

export const isFromGameMaster = (input: Input): input is RoomInput =>
  input.kind === 'stakeholder' || input.kind === 'inject' || input.kind === 'pause';

/** What a terminal is waiting for. Its text is not part of the output: whoever edits the line draws it. */
export const Prompt = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('line'),
    text: z.string(),
    /** Who asks, such as `bash` or `psql`; each program has its own history. */
    program: z.string(),
    /** The command so far is incomplete, and the next line belongs to the same step. */
    continuation: z.boolean(),
  }),
  /** A full-screen program such as `top` or `less` takes single keys. */
  z.object({ kind: z.literal('keys') }),
  z.object({
    kind: z.literal('editor'),
    flavour: z.enum(['vi', 'nano']),
    path: z.string(),
    text: z.string(),
    /** For the status line: the result of opening the file or of the last save. */
    message: z.string(),
    failed: z.boolean(),
  }),
  z.object({ kind: z.literal('busy') }),
  z.object({ kind: z.literal('closed') }),
]);
export type Prompt = z.infer<typeof Prompt>;

/** Each candidate replaces the line from `start` to the cursor. One that ends a word ends in a space. */
export interface Completion {
  start: number;
  candidates: string[];
}
