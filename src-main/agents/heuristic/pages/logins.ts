import { isFiring } from '../../evidence/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

/** Fewer failures than this may be a colleague's typing. */
const GUESSING = 10;
const COUNT = "grep 'Failed password' /var/log/auth.log | grep -oE 'from [0-9.]+' | sort | uniq -c | sort -rn";
const ATTACK = { component: 'sshd', cause: 'attack' } as const;

/** The address with the most failed logins, if it has too many. */
export function* worstGuesser(situation: Situation): Steps<{ address: string; count: number } | undefined> {
  const guessers = situation.notebook.known('guesser').filter(({ count }) => count >= GUESSING);
  if (guessers.length === 0)
    yield* situation.look(COUNT, 'Count failed logins by address, to tell an attack from a typing mistake.');
  return guessers.toSorted((a, b) => b.count - a.count)[0];
}

function* block(situation: Situation): Steps {
  const guesser = yield* worstGuesser(situation);
  if (guesser)
    yield* situation.fix({
      run: `sudo iptables -I INPUT -s ${guesser.address} -j DROP`,
      why: `${guesser.address} has failed ${guesser.count} times, so drop its packets and leave the log as evidence.`,
      diagnosis: ATTACK,
    });
}

/** The security team says by mail when it will scan, and from where. */
function* isAnnounced(situation: Situation): Steps<boolean> {
  const guesser = situation.seat === 'solo' ? yield* worstGuesser(situation) : undefined;
  if (!guesser) return false;
  const mail = yield* situation.look(
    'cat /var/mail/$USER',
    `See whether anyone has announced a scan from ${guesser.address}.`,
  );
  return mail.includes(guesser.address);
}

/** Many logins fail: count them by address, and block the one that is guessing. */
export function* logins(situation: Situation): Steps<Symptom[]> {
  if (!isFiring(situation.frame, 'ManyFailedLogins') || situation.hasRun(/iptables -[IA] INPUT -s /)) return [];
  if (yield* isAnnounced(situation)) return [];
  return [
    {
      seen: 'many SSH logins are failing',
      request: 'find the address behind them and block it',
      owner: 'netops',
      suspect: ATTACK,
      escalates: true,
      lingers: true,
      treat: () => block(situation),
    },
  ];
}
