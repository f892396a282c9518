const KIB = 1024;
const MIB = 1024 * KIB;

/** Limits on what users hand us. Each has a row in docs/limits.md. */
export const COMMAND_LINE_BYTES = 64 * KIB;
export const STEP_OUTPUT_BYTES = 256 * KIB;
export const DRILL_FILE_BYTES = MIB;
export const ASSIGNMENT_FILE_BYTES = 4 * MIB;
export const ASSIGNMENT_DRILLS = 100;
export const BACKUP_BYTES = 300 * MIB;
export const BUNDLE_BYTES = 200 * MIB;
export const SCRIPT_FILE_BYTES = MIB;
export const POLICY_FILE_BYTES = MIB;
export const ENV_FILE_BYTES = MIB;
export const LOAD_TEST_SLOTS = 1024;
export const EDITOR_FILE_BYTES = MIB;
export const PDF_EPISODES = 100;
export const POSTMORTEM_FIELD_CHARS = 20_000;
export const EPISODE_NOTES = 500;
export const COACH_QUESTION_CHARS = 2000;
export const STAKEHOLDER_QUESTION_CHARS = 500;
export const PERSON_NAME_CHARS = 80;
export const OPEN_TERMINALS = 8;
export const LONGEST_WAIT_MS = 600_000;
export const EVALUATION_EPISODES = 1_000_000;
export const WINDOW_EVALUATION_SEEDS = 1000;
export const LONGEST_TRAINING_MINUTES = 1440;
export const LARGEST_SEED = 2 ** 32 - 1;
