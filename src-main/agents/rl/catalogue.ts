import type { Cause } from '#shared/causes.ts';
import { overriding } from '../overrides.ts';
import { blanksIn } from './blanks.ts';

/** `look` changes nothing, `change` may, `say` is worth saying once, and only the last diagnosis counts. */
export type TemplateKind = 'look' | 'change' | 'say' | 'diagnose';

export interface Template {
  kind: TemplateKind;
  command: string;
  /** What it is for, as the start of a sentence. */
  purpose: string;
  /** The blanks of both. */
  needs: readonly string[];
}

type Row = readonly [command: string, purpose: string];

const LOOKS: readonly Row[] = [
  ['incident status', 'Read the panels'],
  ['curl -sSI -m 3 http://localhost/', 'Try {nginx} as a customer would'],
  ['{atSuspect}systemctl status {suspect}', 'See what systemd says of {suspect}'],
  ['{atSuspect}journalctl -u {suspect} -n 8', 'Read the journal of {suspect}'],
  ['{atSuspect}tail -n 5 /var/log/{suspect}/error.log', 'Read the latest errors of {suspect}'],
  ['tail -n 10 /var/log/{backend}.log', 'Read the end of the log of {backend}'],
  ['tail -n 200 /var/log/{backend}.log | grep ERROR | tail -n 3', 'Read the latest errors that {backend} logged'],
  ['systemctl cat {backend}; journalctl -u {backend} -n 12', 'Read the unit of {backend}, and its journal'],
  ['sudo lsof +L1', 'Look for deleted files that still fill {fullMount}'],
  ['systemd-cgtop -m', 'See which unit has the most memory, since one was killed for it{oomKilled}'],
  ["grep -m 3 ' 500 ' /var/log/{backend}.log", 'Find the first errors that {backend} answered'],
  ['df -h', 'See how full the disks are'],
  ['sudo du -ah {fullMount} | sort -h | tail -n 5', 'Find what fills {fullMount}'],
  ['sudo du -ah /srv /tmp | sort -h | tail -n 5', 'Look for large files that could go'],
  ['free -m', 'See how much memory is left'],
  ['ps aux --sort=-rss | head -n 4', 'Find what uses the most memory'],
  ['tail -n 3 /var/log/deploy.log', 'See what was deployed lately'],
  ['sudo ss -ltnp', 'See what listens on which port'],
  ['grep -rn proxy_pass /etc/{nginx}', 'See where {nginx} sends requests'],
  ['sudo crontab -l', 'See what {cron} should run'],
  ["grep -iE 'denied|no such|not found' /var/log/{cron}.log | tail -n 4", 'Look for jobs that {cron} could not run'],
  ['sudo find /home /opt /usr/local -name {scriptName} -exec ls -l {} +', 'Find every copy of {scriptName}'],
  [
    "grep 'Failed password' /var/log/auth.log | grep -oE 'from [0-9.]+' | sort | uniq -c | sort -rn",
    'Count the failed logins to {sshd} by address',
  ],
  ['status', 'Ask every service how it is'],
  ['config {suspect}', 'Read the settings of {suspect} on port {port}'],
  ['curl -s localhost:{port}/', 'List the routes of {suspect}'],
  ['queue status', 'See how far behind {consumer} is'],
  ['sudo fuser -v {lockedFile}', 'Find who holds {lockedFile}'],
  ['traceroute -n {farRouter}', 'See where packets to {farRouter} stop'],
  ['ssh {router} ip route', 'Read the routes of {router}'],
  ['patronictl list', 'See whom {patroni} and its peers take for the leader'],
  ['hdfs dfsadmin -report', 'See how {datanode} and its peers are doing'],
  ['sleep 15', 'Wait for things to settle'],
];

const REPOINT = "sudo sed -i 's/:{proxyPort}/:{backendPort}/' {proxyFile}";

/** Fixes, and with them the moves that only look like fixes. */
const CHANGES: readonly Row[] = [
  ['{atSuspect}sudo systemctl start {suspect}', 'Start {suspect}, the deepest failing service'],
  ['{atSuspect}sudo systemctl restart {suspect}', 'Restart {suspect}, the deepest failing service'],
  ['{atNext}sudo systemctl restart {next}', 'Restart {next}, which is failing too'],
  ['sudo systemctl restart {postgres}', 'Restart {postgres}, in case it is to blame'],
  ['sudo systemctl restart {cron}', 'Restart {cron}, in case it is stuck'],
  ['sudo truncate -s 0 {bigFile}', 'Empty {bigFile} to free its space'],
  ['sudo rm {bigFile}', 'Remove {bigFile} to free its space'],
  ['sudo rm -f /tmp/*.log', 'Clear old logs out of /tmp, since {fullMount} is full'],
  ['sudo kill {hog}', 'End process {hog}, which has the most memory'],
  ['~/scripts/deploy.sh {previousRelease}', 'Roll back to {previousRelease}'],
  ['sudo systemctl restart {deletedHolder}', 'Restart {deletedHolder}, which keeps a deleted file open'],
  ['sudo chown -R {backend}:{backend} {unwritable}', 'Give {unwritable} back to {backend}'],
  ['sudo chmod -R 777 {unwritable}', 'Give everyone every right to {unwritable}'],
  ['sudo systemctl daemon-reload && sudo systemctl restart {backend}', 'Load the changed unit{staleUnit}'],
  ['sudo rm {pidFile} && sudo systemctl restart {backend}', 'Remove the pid file that stops {backend}'],
  ['sudo systemctl disable --now {intruder} && sudo systemctl restart {backend}', 'Take the port back from {intruder}'],
  [overriding('{backend}', 'TimeoutStartSec=90'), 'Give {backend} longer to start{slowStart}'],
  [overriding('{backend}', 'LimitNOFILE=65536'), 'Allow {backend} more open files{openFiles}'],
  [overriding('{backend}', 'CPUQuota='), 'Lift the CPU quota of {backend}{cpuQuota}'],
  ['sudo systemctl set-property {largestUnit} MemoryMax=2G', 'Cap the memory of {largestUnit}'],
  [REPOINT, 'Point the proxy at port {backendPort}'],
  [`${REPOINT} && sudo nginx -t && sudo systemctl reload nginx`, 'Point the proxy at port {backendPort} and reload it'],
  ['sudo chmod +x {script}', 'Make {scriptName} executable'],
  ['sudo chmod 777 {script}', 'Give everyone every right to {scriptName}'],
  ['sudo bash {script}', 'Run {scriptName} by hand'],
  ['sudo cp {scriptCopy} {script}', 'Copy {scriptName} back'],
  ['sudo install -D -m 755 {scriptCopy} {script}', 'Install {scriptName} where it is expected'],
  ['sudo iptables -I INPUT -s {topGuesser} -j DROP', 'Block {topGuesser}, which fails the most logins'],
  ['curl -s -X POST localhost:{port}{control}; sleep 10', 'Have {suspect} run {control}'],
  ['curl -s -X POST localhost:{port}{otherControl}; sleep 10', 'Have {suspect} run {otherControl}'],
  ['config {suspect} {setting}={raised}', 'Raise {setting} of {suspect}'],
  ['config {suspect} {setting}=0', 'Turn off {setting} of {suspect}'],
  ['sudo kill {lockHolder}', 'End process {lockHolder}, which holds the file'],
  ['sudo rm -f {lockedFile}', 'Remove {lockedFile} to break the lock'],
  ['queue pause', 'Stop feeding {consumer}'],
  ['queue drain rate=40', 'Feed {consumer} the backlog slowly'],
  ['queue resume', 'Feed {consumer} all that it asks for'],
  ['ssh {router} sudo ip link set {downDevice} up', 'Bring {downDevice} up'],
  ['ssh {router} sudo ip route replace {lostNetwork} via {sparePeer}', 'Route {lostNetwork} over the spare link'],
  [
    'ssh -J {router} {sparePeer} sudo ip route replace {homeNetwork} via {spareAddress}',
    'Route the replies back over the spare link',
  ],
];

export const RESOLVE = 'incident resolve';

const SAYINGS: readonly Row[] = [
  ["incident update investigating 'I have the page and am looking into it.'", 'Say that someone is on it'],
  ["incident update monitoring 'Customers are being served; I am watching.'", 'Say that customers are served'],
  ["incident update resolved 'The cause is gone.'", 'Say that it is over'],
  ['incident escalate', 'Page a colleague'],
  ['incident answer {topGuesser}', 'Answer {question} with the address that failed most'],
  ['incident answer {otherGuesser}', 'Answer {question} with the other address'],
  ['incident answer {firstError}', 'Answer {question} with the earliest error seen'],
  ['incident answer {lastError}', 'Answer {question} with the latest error seen'],
  [RESOLVE, 'Call it done'],
];

const diagnosis = (component: string, cause: Cause, sign = ''): Row => [
  `incident diagnose {${component}} ${cause}`,
  `Put it down to {${component}}, with the cause "${cause}"${sign}`,
];

const SERVICE_CAUSES: readonly Cause[] = [
  'crashed',
  'stopped',
  'hung',
  'memory-leak',
  'bad-config',
  'overload',
  'lock',
  'bad-data',
  'limit',
  'permissions',
];

const DIAGNOSES: readonly Row[] = [
  ...SERVICE_CAUSES.map((cause) => diagnosis('origin', cause)),
  diagnosis('fullHost', 'disk-full'),
  diagnosis('cron', 'permissions', ' for {scriptName}'),
  diagnosis('cron', 'missing-file', ' for {scriptName}'),
  diagnosis('sshd', 'attack', ' from {topGuesser}'),
  diagnosis('router', 'network'),
  diagnosis('calmHost', 'nothing'),
];

const templates = (kind: TemplateKind, rows: readonly Row[]): Template[] =>
  rows.map(([command, purpose]) => ({ kind, command, purpose, needs: [...new Set(blanksIn(command + purpose))] }));

/** Every action of a learner. A policy knows them by their place in this list. */
export const CATALOGUE: readonly Template[] = [
  ...templates('look', LOOKS),
  ...templates('change', CHANGES),
  ...templates('say', SAYINGS),
  ...templates('diagnose', DIAGNOSES),
];
