import type { Command } from '../../kernel/command.ts';
import { chmod } from './chmod.ts';
import { chgrp, chown } from './chown.ts';
import { cp } from './cp.ts';
import { dd } from './dd.ts';
import { df } from './df.ts';
import { du } from './du.ts';
import { file } from './file.ts';
import { find } from './find/find.ts';
import { getfacl } from './getfacl.ts';
import { install } from './install.ts';
import { ln } from './ln.ts';
import { ls } from './ls/ls.ts';
import { lsblk } from './lsblk.ts';
import { mkdir } from './mkdir.ts';
import { mktemp } from './mktemp.ts';
import { findmnt, mount } from './mount.ts';
import { mv } from './mv.ts';
import { namei } from './namei.ts';
import { basename, dirname, readlink, realpath } from './names.ts';
import { rm, unlink } from './rm.ts';
import { rmdir } from './rmdir.ts';
import { shred } from './shred.ts';
import { stat } from './stat.ts';
import { sync } from './sync.ts';
import { touch } from './touch.ts';
import { tree } from './tree.ts';
import { fallocate, truncate } from './truncate.ts';
import { blkid, fsck, mountpoint, umount } from './volumes.ts';

export const FILE_COMMANDS: readonly Command[] = [
  basename,
  chgrp,
  chmod,
  chown,
  cp,
  dd,
  df,
  dirname,
  du,
  fallocate,
  file,
  find,
  findmnt,
  getfacl,
  install,
  ln,
  ls,
  lsblk,
  mkdir,
  mktemp,
  mount,
  mountpoint,
  umount,
  blkid,
  fsck,
  mv,
  namei,
  readlink,
  realpath,
  rm,
  rmdir,
  shred,
  stat,
  sync,
  touch,
  tree,
  truncate,
  unlink,
];
