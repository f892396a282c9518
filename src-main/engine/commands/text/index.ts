import type { Command } from '../../kernel/command.ts';
import { base64 } from './base64.ts';
import { cat } from './cat.ts';
import { md5sum, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum } from './checksums.ts';
import { cksum } from './cksum.ts';
import { column } from './column.ts';
import { comm } from './comm.ts';
import { cut } from './cut.ts';
import { date } from './date.ts';
import { cmp } from './diff/cmp.ts';
import { diff } from './diff/diff.ts';
import { dos2unix } from './dos2unix.ts';
import { hexdump } from './dumps/hexdump.ts';
import { od } from './dumps/od.ts';
import { strings } from './dumps/strings.ts';
import { xxd } from './dumps/xxd.ts';
import { expand } from './expand.ts';
import { expr } from './expr.ts';
import { fmt } from './fmt.ts';
import { fold } from './fold.ts';
import { head } from './head.ts';
import { join } from './join.ts';
import { nl } from './nl.ts';
import { numfmt } from './numfmt.ts';
import { paste } from './paste.ts';
import { rev } from './rev.ts';
import { seq } from './seq.ts';
import { shuf } from './shuf.ts';
import { sort } from './sort/sort.ts';
import { split } from './split.ts';
import { tac } from './tac.ts';
import { tail } from './tail.ts';
import { tee } from './tee.ts';
import { tr } from './tr.ts';
import { uniq } from './uniq.ts';
import { wc } from './wc.ts';
import { yes } from './yes.ts';

export const TEXT_COMMANDS: readonly Command[] = [
  base64,
  cat,
  cksum,
  cmp,
  column,
  comm,
  cut,
  date,
  diff,
  dos2unix,
  expand,
  expr,
  fmt,
  fold,
  head,
  hexdump,
  join,
  md5sum,
  nl,
  numfmt,
  od,
  paste,
  rev,
  seq,
  sha1sum,
  sha224sum,
  sha256sum,
  sha384sum,
  sha512sum,
  shuf,
  sort,
  split,
  strings,
  tac,
  tail,
  tee,
  tr,
  uniq,
  wc,
  xxd,
  yes,
];
