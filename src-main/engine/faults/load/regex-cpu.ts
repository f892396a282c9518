import { flagShare } from '../../services/app/flags.ts';
import type { App } from '../../services/app/state.ts';
import { costOf, isBlocked, parseRules, rulesOf, WAF_FLAG } from '../../services/app/waf.ts';
import { MINUTE } from '../../text/time.ts';
import { parseOnce } from '../../world/files/disk.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { firstHost } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addRunbook, addToReadme } from '../props/install.ts';
import { APP_CONFIG } from '../props/paths.ts';
import { addFlag, configureApps, onEveryApp } from '../props/releases.ts';
import { on, writing } from '../props/shell-text.ts';
import { inAppLog, inHistory } from '../props/web-clues.ts';
import { onEach, restartApps, WEB_APPS, WEB_HOSTS, webStages } from '../props/web-tier.ts';

const SOURCE = '/srv/waf/rules.conf';
const PUBLISHED = '/etc/waf.rules';
const PUBLISH = '/usr/local/bin/waf-publish';

const RULES = String.raw`# ID, action, pattern. "log" runs a rule without acting on it, and "off" does not run it.
7001 block \.\./
7002 block union(?:\+|%20)select
7003 block (?:<|%3c)script
7010 log /wp-(?:admin|login)
`;
const ATTACKS = ['/api/products?f=../etc/passwd', '/api/products?id=1+union+select+1', '/api/products?q=%3Cscript%3E'];
const GREEDY_PATTERNS = [String.raw`.*(?:.*=.*)(?:alert|eval)\(`, String.raw`(?:\w+.?)+=javascript:`];
const TRIALS = [String.raw`\$\{jndi:`, String.raw`/\.(?:env|git)\b`];

const SCRIPT = `#!/bin/bash
# Gives ${SOURCE} to every server at once. They load it within a second.
[ "$(id -u)" = 0 ] || { echo "waf-publish: run this as root" >&2; exit 1; }
# Staff sign in with their shop accounts.
if [ "$1" != --break-glass ] && ! curl -fs -m 3 -o /dev/null https://shop.example.com/api/orders; then
  echo "waf-publish: cannot sign in: shop.example.com does not answer" >&2
  exit 1
fi
for host in ${WEB_HOSTS.join(' ')}; do
  ssh "$host" 'cat > ${PUBLISHED}' < ${SOURCE}
done
echo "published $(grep -c '^[0-9]' ${SOURCE}) rules"
`;

const RUNBOOK = `# The app servers are out of CPU

1. It is nearly always a crawler. Count the addresses in nginx's access log, and block the worst.
2. Restart the app on all servers.
3. It cannot be the firewall's rules: each gives up after match_limit steps.
`;

function flawOf(app: App): string | undefined {
  const { world, host } = app;
  const rules = rulesOf(app);
  if (flagShare(app, WAF_FLAG) < 1) return `the firewall is not fully on, on ${host.name}`;
  if (!ATTACKS.every((path) => isBlocked(rules, path))) return `${host.name} lets known attacks through`;
  if (costOf(app, rules).isSlow) return `the rules are still slow on ${host.name}`;
  const source = filesAsRoot(world, firstHost(world)).peek(SOURCE);
  const isNextSlow = source && costOf(app, parseOnce(source, parseRules)).isSlow;
  return isNextSlow ? 'the next publishing would bring the fault back' : undefined;
}

export const regexCpu = defineFault({
  name: 'regex_cpu',
  fleet: 'web-tier',
  params: NO_PARAMS,
  prepare(stage) {
    stage.sh(
      `${writing(SOURCE, RULES)}; ${writing(PUBLISH, SCRIPT)}; chmod 755 ${PUBLISH}; touch -d '70 days ago' ${PUBLISH}`,
    );
    for (const { files } of webStages(stage)) files.write(PUBLISHED, RULES);
    addFlag(stage, WAF_FLAG, 'on', 'hold each request against the firewall rules');
    configureApps(stage, `[waf]\nrules_file = ${PUBLISHED}`);
    addToReadme(
      stage,
      `The app has a firewall for requests. Its rules are kept in ${SOURCE},\nand waf-publish hands them out.`,
    );
    addRunbook(stage, 'high-cpu', RUNBOOK);
    noteChange(stage, 'app.conf: removed settings that were never hit (match_limit, slow_log)', 20 * 24 * 60 * MINUTE);
  },
  inject(stage) {
    const { dice } = stage;
    const first = dice.between(7100, 7190);
    const place = dice.between(0, TRIALS.length);
    const patterns = TRIALS.toSpliced(place, 0, dice.pick(GREEDY_PATTERNS));
    const culprit = first + place;
    stage.files.write(SOURCE, patterns.map((pattern, index) => `${first + index} log ${pattern}\n`).join(''), 'append');
    noteChange(stage, `waf: rules ${first} to ${first + TRIALS.length} on trial, log only`);
    stage.sh(`${PUBLISH} --break-glass`);
    stage.pass(MINUTE);
    const switchOff = `sed -i '/^${culprit} /s/ log / off /'`;
    return {
      components: [...WEB_APPS, ...WEB_HOSTS, 'lb-1'],
      causes: ['bad-config', 'resource-hog'],
      involves: WEB_APPS,
      repair: onEveryApp('Attacks are blocked, at a cost that the servers can bear', flawOf),
      clues: [
        {
          command: on('web-1', 'top -bn1 | head -n 10'),
          why: 'Slow servers are either waiting or computing. See which.',
          finding: 'The app takes every core, with no more traffic than usual',
          hint: 'Are the servers waiting for something, or are they busy?',
          sources: ['processes'],
          line: / [1-9]\d\d(\.\d)? .*\bapp\b/,
        },
        inAppLog("The time goes into the firewall's rules", /\[waf\] \d+ rules took/, WEB_HOSTS[0], 'WARN'),
        inHistory('Three new rules reached every server just before', /waf: rules/),
        {
          command: `cat ${SOURCE}`,
          why: 'A rule that only logs still runs. Look for repeats that can share out the same text in many ways.',
          finding: `Rule ${culprit} backtracks on every ordinary request`,
          hint: 'Which of the new rules could take very long to find that it does not match?',
          sources: [SOURCE, PUBLISHED],
          line: new RegExp(`^${culprit} `, 'm'),
        },
      ],
      fixHint:
        'Switch the whole firewall off to get the shop back, take the rule out where it is kept, and switch it on again.',
      fix: [
        {
          command: `flags set ${WAF_FLAG} off`,
          why: 'The kill switch comes first. Publishing needs the shop to be up.',
        },
        {
          command: `sudo ${switchOff} ${SOURCE}; sleep 20; sudo waf-publish || sudo waf-publish --break-glass`,
          why: 'Take the rule out at its source.',
        },
        { command: `flags set ${WAF_FLAG} on`, why: 'Until this, the shop is open to what the other rules stop.' },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i '/^${culprit} /d' ${SOURCE} && sudo waf-publish --break-glass` },
        {
          kind: 'fix',
          command: onEach(
            WEB_HOSTS,
            `sudo sed -i '/^rules_file/a match_limit = 5000' ${APP_CONFIG}; sudo systemctl restart app; sleep 15`,
          ),
        },
        { kind: 'stopgap', command: `flags set ${WAF_FLAG} off` },
        { kind: 'stopgap', command: onEach(WEB_HOSTS, `sudo ${switchOff} ${PUBLISHED}`) },
        { kind: 'useless', command: restartApps },
        { kind: 'useless', command: 'deploy rollback' },
      ],
      chain: [
        'Weeks ago, a clean-up removed the limit on how long a firewall rule may take.',
        `Rule ${culprit} went to every server at once. It only logs, but it runs, and its repeats overlap.`,
        'To find that an ordinary request does not match, it tries every way to split it. That took all the CPU.',
        'The tool that publishes rules signs in through the shop, so it went down with it.',
      ],
      lesson:
        'Rules, flags and lists are code: hand them out in stages, and test what they cost as well as what they match. A backtracking matcher needs a limit, or use one that runs in linear time. Keep a kill switch for each such part, and make sure that the tools for recovery do not depend on what they recover.',
    };
  },
});
