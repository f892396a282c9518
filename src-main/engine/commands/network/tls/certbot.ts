import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { runProgram } from '../../../kernel/exec.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import {
  CERTBOT_HOME,
  challengeProblem,
  liveDirectory,
  type Renewal,
  renewalOf,
  renewalPath,
  saveCertificate,
} from '../../../services/acme.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { DAY, SECOND, strftime } from '../../../text/time.ts';
import { timeOn } from '../../../world/clock.ts';
import { certificatesIn, issue } from '../../../world/network/certificates.ts';

const LOG = '/var/log/letsencrypt/letsencrypt.log';
const DEPLOY_HOOKS = `${CERTBOT_HOME}/renewal-hooks/deploy`;
const RENEW_WITHIN_MS = 30 * DAY;
const ORDER_MS = 4 * SECOND;
const ORDER_WORK = 5000;

const OPTIONS = {
  dryRun: { flags: '--dry-run', help: 'go through the challenge, and save nothing' },
  force: { flags: '--force-renewal --renew-by-default', help: 'renew even what is not due' },
  name: { flags: '-d --domains --domain --cert-name', value: 'NAME', help: 'only this name' },
  webroot: { flags: '--webroot', help: "answer the challenge with a file under the web server's root" },
  webrootPath: { flags: '-w --webroot-path', value: 'DIRECTORY', help: 'that root' },
  standalone: { flags: '--standalone', help: 'answer the challenge on port 80, which must be free' },
  before: { flags: '--pre-hook', value: 'COMMAND', help: 'run this before a challenge' },
  after: { flags: '--post-hook', value: 'COMMAND', help: 'run this after a challenge' },
  deploy: { flags: '--deploy-hook --renew-hook', value: 'COMMAND', help: 'run this for each new certificate' },
  quiet: { flags: '-q --quiet', help: 'print only errors' },
  usual: { flags: '-n --non-interactive --agree-tos --no-random-sleep-on-renew', help: 'always the case here' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function namesOf({ files }: Proc, { name }: Options): string[] {
  const all = files.list(`${CERTBOT_HOME}/renewal`).flatMap((file) => /^(.+)\.conf$/.exec(file)?.[1] ?? []);
  if (name !== undefined && !all.includes(name)) throw new CommandError(`No certificate found with name ${name}.`);
  return name === undefined ? all : [name];
}

function expiryOf({ files }: Proc, name: string): number {
  const path = `${liveDirectory(name)}/cert.pem`;
  return (files.peek(path) && certificatesIn(files.read(path))[0]?.notAfter) ?? 0;
}

function describe(proc: Proc, name: string): Bytes[] {
  const expiry = expiryOf(proc, name);
  const leftMs = expiry - timeOn(proc.world, proc.host);
  const state = leftMs < 0 ? 'INVALID: EXPIRED' : `VALID: ${Math.floor(leftMs / DAY)} days`;
  return [
    `  Certificate Name: ${name}`,
    '    Key Type: ECDSA',
    `    Domains: ${name}`,
    `    Expiry Date: ${strftime('%F %T+00:00', expiry)} (${state})`,
    `    Certificate Path: ${liveDirectory(name)}/fullchain.pem`,
    `    Private Key Path: ${liveDirectory(name)}/privkey.pem`,
  ];
}

/** What the command line changes is remembered for the next renewal. */
function renewalFor({ files }: Proc, options: Options, name: string): Renewal {
  const saved = files.peek(renewalPath(name)) ? renewalOf(files, name) : undefined;
  const webroot = options.standalone ? undefined : (options.webrootPath ?? saved?.webroot);
  if (webroot === undefined && !options.standalone && (options.webroot || !saved))
    throw new UsageError('choose --webroot -w DIRECTORY or --standalone');
  return { name, webroot, hook: options.deploy ?? saved?.hook };
}

const renewalText = ({ webroot, hook }: Renewal): Bytes =>
  joinLines([
    '[renewalparams]',
    ...(webroot === undefined
      ? ['authenticator = standalone']
      : ['authenticator = webroot', `webroot_path = ${webroot},`]),
    ...(hook === undefined ? [] : [`renew_hook = ${hook}`]),
  ]);

function* runHook(proc: Proc, script: Bytes | undefined): Run<void> {
  const status = script === undefined ? 0 : yield* runProgram(proc, ['/bin/sh', '-c', script]);
  if (status !== 0) proc.printError(`Hook '${script}' reported error code ${status}\n`);
}

function* obtain(proc: Proc, options: Options, name: string): Run<boolean> {
  const { world, host, files } = proc;
  const say = (level: 'INFO' | 'ERROR', text: Bytes): void => {
    files.write(LOG, `${strftime('%F %T,%3N', world.now)}:${level}:certbot.renewal:${text}\n`, 'append');
    if (level === 'ERROR') proc.printError(`${text}\n`);
    else if (!options.quiet) proc.print(`${text}\n`);
  };
  const renewal = renewalFor(proc, options, name);
  const expiry = expiryOf(proc, name);
  if (!options.force && !options.dryRun && expiry - timeOn(world, host) > RENEW_WITHIN_MS) {
    say('INFO', `Certificate not yet due for renewal: ${name} expires on ${strftime('%F', expiry)} (skipped)`);
    return true;
  }
  yield* runHook(proc, options.before);
  say('INFO', `${options.dryRun ? 'Simulating renewal of' : 'Renewing'} an existing certificate for ${name}`);
  proc.spend(ORDER_WORK);
  yield* proc.sleep(ORDER_MS);
  const problem = challengeProblem(world, host, renewal);
  if (problem) say('ERROR', `Failed to renew certificate ${name}: Some challenges have failed. Detail: ${problem}`);
  else if (options.dryRun) say('INFO', 'Congratulations, all simulated renewals succeeded.');
  else {
    saveCertificate(files, issue(name, world.now));
    files.write(renewalPath(name), renewalText(renewal));
    const scripts = files.peek(DEPLOY_HOOKS) ? files.list(DEPLOY_HOOKS).map((file) => `${DEPLOY_HOOKS}/${file}`) : [];
    for (const script of scripts) if ((files.peek(script)?.mode ?? 0) & 0o111) yield* runProgram(proc, [script]);
    yield* runHook(proc, renewal.hook);
    say('INFO', `Congratulations, all renewals succeeded: ${liveDirectory(name)}/fullchain.pem (success)`);
  }
  yield* runHook(proc, options.after);
  return problem === undefined;
}

export const certbot = defineCommand({
  name: 'certbot',
  summary: 'list and renew the certificates of this host',
  usage: 'certificates | renew [OPTION]... | certonly -d NAME [OPTION]...',
  image: 'certbot',
  options: OPTIONS,
  notSimulated:
    '--nginx --apache --manual --staging --test-cert --preferred-challenges --preferred-chain -m --email -v --verbose',
  notes: `A certificate is due 30 days before its end. The authority then asks http://NAME/.well-known/acme-challenge/ for a
file that certbot has put there. The files in ${CERTBOT_HOME}/live are replaced; there is no archive.`,
  complete: (_proc, operands) => (operands.length === 0 ? ['certificates', 'renew', 'certonly'] : []),
  *run(proc, { options, operands: [verb = 'run'] }): Run {
    if (!['certificates', 'renew', 'certonly'].includes(verb)) throw new NotSimulated(`the command ${verb}`);
    if (!proc.isRoot) throw new CommandError(`[Errno 13] Permission denied: '/var/log/letsencrypt/.certbot.lock'`);
    proc.consulted('certbot');
    if (!options.quiet) proc.printError(`Saving debug log to ${LOG}\n`);
    if (verb === 'certificates') {
      proc.print(
        joinLines(['Found the following certs:', ...namesOf(proc, options).flatMap((name) => describe(proc, name))]),
      );
      return 0;
    }
    if (verb === 'certonly' && options.name === undefined) throw new UsageError('name the domain with -d');
    let status = 0;
    for (const name of verb === 'certonly' ? [options.name ?? ''] : namesOf(proc, options))
      if (!(yield* obtain(proc, options, name))) status = 1;
    return status;
  },
});
