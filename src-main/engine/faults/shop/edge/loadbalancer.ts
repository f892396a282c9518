import { BACKENDS_FILE, DEFAULT_BACKENDS_FILE } from '../../../services/shop/roles/loadbalancer.ts';
import { SESSIONS_FILE } from '../../../services/shop/session-table.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { SYSTEM_LOGS } from '../../props/paths.ts';
import { inStatus, passesItsCheck, post } from '../props.ts';

export const allBackendsRemoved = defineFault({
  name: 'all_backends_removed',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    stage.strike("sudo -u deploy /opt/shop/bin/drain-backends ''");
    return {
      components: ['loadbalancer'],
      causes: ['bad-config', 'bad-release'],
      involves: ['loadbalancer'],
      repair: passesItsCheck('loadbalancer'),
      clues: [
        inStatus('loadbalancer', {
          finding: 'The load balancer has nowhere to send requests',
          line: /no backends are in service/,
        }),
        {
          command: 'journalctl -t drain-backends -n 5',
          why: 'Backends do not leave by themselves. Find out who took them out, in case it was meant.',
          finding: 'A drain script ran with an empty pattern, which matches every backend',
          hint: 'The backends are healthy, so something took them off the list. What does the system log say ran just then?',
          sources: SYSTEM_LOGS,
          line: /matching ''; 0 left/,
        },
      ],
      fixHint: 'Nothing is wrong with the backends. Put the full list back: a copy is among the settings.',
      fix: [
        {
          command: post(stage.world, 'loadbalancer', '/lb/restore_backends'),
          why: 'Put every backend in service again.',
        },
      ],
      moves: [
        { kind: 'fix', command: `cp ${DEFAULT_BACKENDS_FILE} ${BACKENDS_FILE}` },
        { kind: 'useless', command: 'restart_service loadbalancer' },
        { kind: 'useless', command: `head -n 1 ${DEFAULT_BACKENDS_FILE} > ${BACKENDS_FILE}` },
      ],
      chain: [
        'The release pipeline called its drain script with a variable that was not set.',
        'An empty pattern matches every line, so the script took every backend out of service.',
        'The load balancer answers 503 to everyone, while all the services behind it are healthy.',
      ],
      lesson:
        'If the front door fails and all behind it is green and idle, look at what the front door believes. A tool that removes capacity should refuse an empty argument, and refuse to remove the last of it.',
    };
  },
});

export const sessionCorruption = defineFault({
  name: 'session_corruption',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    // What a write that never reached the disk leaves: the right length, and zeros for the rest.
    stage.strike(
      `size=$(stat -c %s ${SESSIONS_FILE}); truncate -s ${dice.between(90, 300)} ${SESSIONS_FILE}; truncate -s $size ${SESSIONS_FILE}`,
    );
    return {
      components: ['loadbalancer'],
      causes: ['bad-data'],
      involves: ['loadbalancer', 'auth'],
      repair: passesItsCheck('loadbalancer'),
      clues: [
        inStatus('loadbalancer', {
          finding: 'The load balancer sends every request to log in again',
          line: /cannot match sessions/,
        }),
        {
          command: `cat -v ${SESSIONS_FILE}`,
          why: 'Look at the file that it names, with control characters shown.',
          finding: 'The session table breaks off in the middle, and the rest is zeros',
          hint: 'auth is busy with logins, not with more customers. Look at the file that the load balancer complains of.',
          sources: [SESSIONS_FILE],
          line: /shop-sessions|\^@|0000 0000/,
        },
      ],
      fixHint: 'The table holds nothing that cannot be worked out again. Have the load balancer build a new one.',
      fix: [
        {
          command: `${post(world, 'loadbalancer', '/lb/restore_backends')}; sleep 20`,
          why: 'This rebuilds the session table too. Then auth works off its queue.',
        },
      ],
      moves: [
        { kind: 'fix', command: `mv ${SESSIONS_FILE} /tmp/; sleep 20` },
        { kind: 'stopgap', command: 'config auth workers=32' },
        { kind: 'useless', command: 'restart_service loadbalancer' },
        { kind: 'useless', command: 'restart_service auth' },
      ],
      chain: [
        "A write to the load balancer's session table was cut short, and left half of it zeros.",
        'No session can be matched, so every request is sent to log in again.',
        'A login costs auth eight times what a token check does. It is overloaded, and all that calls it times out.',
      ],
      lesson:
        'An overloaded service is often the victim. If customers are no more than usual, ask what kind of request it is getting and who sends it. More capacity buys time; the cure is at the sender.',
    };
  },
});
