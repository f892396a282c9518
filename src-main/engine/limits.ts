/**
 * Bounds that keep any input from hanging the app. Each has a row in docs/limits.md.
 * Work is counted in units of about 100 ns on a laptop, never in wall time, so that every run stops at the same place.
 */
export const JOB_WORK = 6_000_000;
/** A job that sleeps earns work back, so a polling loop may run for as long as it likes. */
export const JOB_WORK_PER_MS = 100;
/** A shorter wait earns nothing, or a loop of requests with no pause in it would never end. */
export const EARNING_WAIT_MS = 500;
export const SLICE_WORK = 50_000;
export const BYTES_PER_WORK = 16;

export const PROCESSES_PER_HOST = 400;
export const ROUTES_PER_HOST = 256;
export const PIPE_BYTES = 64 * 1024;
/** What a person's terminal takes before its writer must wait for the clock, as on a real connection. */
export const TERMINAL_BURST_BYTES = 128 * 1024;
/** File content that is held in real memory on one host. Repeated blocks and rendered logs count once. */
export const STORED_BYTES_PER_HOST = 128 * 1024 * 1024;
export const STORED_INODES_PER_HOST = 200_000;
/** Directories inside each other. Every relative path is walked from the root. */
export const PATH_DEPTH = 64;
/** The most that a tool may hold of one file or stream at once. */
export const WHOLE_INPUT_BYTES = 64 * 1024 * 1024;
/** A tool that works on a line may need thirty times its size. */
export const LINE_BYTES = 8 * 1024 * 1024;
/** Functions, `source`, `eval` and compound commands inside each other. */
export const SHELL_NESTING = 200;
export const EXPANDED_WORDS = 200_000;
/** The width or precision of one `printf` conversion, and any other padding that the player chooses. */
export const FIELD_WIDTH = 1_000_000;
/** A regular expression: its size with counted repeats written out, groups inside groups, and steps in one search. */
export const REGEX_SIZE = 200_000;
export const REGEX_NESTING = 200;
export const REGEX_STEPS = 10_000_000;
/** Brackets, operators and statements inside each other in an awk, jq, bc or expr program. */
export const PROGRAM_NESTING = 200;
export const BC_DIGITS = 20_000;
export const AWK_CALL_DEPTH = 10_000;
export const AWK_OPEN_FILES = 1000;
/** The most that one piece of real gzip data may unpack to. */
export const INFLATED_BYTES = 16 * 1024 * 1024;
/** Rules in one chain of a firewall. Every packet is held against them. */
export const FIREWALL_RULES = 1000;
/** Filters inside each other while a jq program runs. A recursive call takes a few. */
export const JQ_DEPTH = 1000;
/** Arrays and objects inside each other. */
export const JSON_DEPTH = 256;
/** The keys that players have set in one Redis. An application's keys are only counted. */
export const REDIS_STORED_BYTES = 4 * 1024 * 1024;
