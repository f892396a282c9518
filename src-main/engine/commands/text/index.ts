import type { Command } from '../../kernel/command.ts';
import { cat } from './cat.ts';
import { cut } from './cut.ts';
import { date } from './date.ts';
import { head } from './head.ts';
import { sort } from './sort/sort.ts';
import { tail } from './tail.ts';
import { tee } from './tee.ts';
import { tr } from './tr.ts';
import { uniq } from './uniq.ts';
import { wc } from './wc.ts';
import { yes } from './yes.ts';

export const TEXT_COMMANDS: readonly Command[] = [cat, cut, date, head, sort, tail, tee, tr, uniq, wc, yes];
