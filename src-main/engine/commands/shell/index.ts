import type { Command } from '../../kernel/command.ts';
import { bash } from './bash.ts';
import { clear } from './clear.ts';
import { echo } from './echo.ts';
import { env, printenv } from './env.ts';
import { flock } from './flock.ts';
import { kill } from './kill.ts';
import { man, whatis } from './man.ts';
import { nice } from './nice.ts';
import { nohup } from './nohup.ts';
import { printf } from './printf.ts';
import { pwd } from './pwd.ts';
import { renice } from './renice.ts';
import { setsid } from './setsid.ts';
import { sleep } from './sleep.ts';
import { stdbuf } from './stdbuf.ts';
import { test } from './test.ts';
import { timeout } from './timeout.ts';
import { falseCommand, trueCommand } from './truth.ts';
import { which } from './which.ts';
import { xargs } from './xargs.ts';

export const SHELL_COMMANDS: readonly Command[] = [
  bash,
  clear,
  echo,
  env,
  falseCommand,
  flock,
  kill,
  man,
  nice,
  nohup,
  printenv,
  printf,
  pwd,
  renice,
  setsid,
  sleep,
  stdbuf,
  test,
  timeout,
  trueCommand,
  whatis,
  which,
  xargs,
];
