import { readdirSync, readFileSync } from 'node:fs';

export interface RecordedCase {
  run: string;
  stdout: string;
  status: number;
}

export const RECORDED = new URL('./recorded/', import.meta.url);

/** Makes the files that every case starts with, in the current directory. */
export const SETUP = readFileSync(new URL('setup.sh', RECORDED), 'utf8');

export const topics = () => readdirSync(RECORDED).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []);

export const casesOf = (topic: string): RecordedCase[] =>
  JSON.parse(readFileSync(new URL(`${topic}.json`, RECORDED), 'utf8'));
