import { holdsData, type Patroni, type Remark, say, serverOf } from './member.ts';
import { demote, leads, papersOf, promote } from './replica.ts';
import { TIMING } from './settings.ts';

const countsVoteOf = (self: Patroni, peer: Patroni): boolean =>
  self.daemon.config.raft.partner_addrs.includes(peer.host.address);

/** A majority of the voters that its own file lists. With no partners, a member is a majority by itself. */
function hasQuorum(self: Patroni, peers: readonly Patroni[]): boolean {
  const votes = 1 + peers.filter((peer) => countsVoteOf(self, peer)).length;
  return 2 * votes > 1 + self.daemon.config.raft.partner_addrs.length;
}

const promotedAt = (member: Patroni): number => papersOf(member).promotions.at(-1)?.at ?? 0;

export const isActingLeader = (member: Patroni): boolean =>
  holdsData(member) && leads(member) && serverOf(member) !== undefined;

export function stepDown(self: Patroni, reason: string): Remark {
  demote(self);
  Object.assign(self.daemon.state, { leaderlessSeconds: 0, unsureSeconds: 0, stream: 'waiting', rival: null });
  return say(self, `INFO: demoted self ${reason}`);
}

export function takeOver(self: Patroni, reason: string): Remark {
  promote(self, self.daemon.config.name);
  self.daemon.state.unsureSeconds = 0;
  return say(self, `WARNING: promoted self to leader ${reason}`);
}

/** A leader gives up before its lock runs out, so that it has stopped by the time another starts. */
export function lead(self: Patroni, peers: readonly Patroni[], seconds: number): Remark {
  const { config, state } = self.daemon;
  const isServing = serverOf(self) !== undefined;
  if (isServing) for (const peer of peers) peer.daemon.state.leaderlessSeconds = 0;
  const rival = peers.find(isActingLeader);
  state.rival = rival?.daemon.config.name ?? null;
  state.unsureSeconds = isServing && hasQuorum(self, peers) ? 0 : state.unsureSeconds + seconds;
  if (papersOf(self).isPaused) return `INFO: PAUSE: no action. I am (${config.name}), the leader`;
  if (state.unsureSeconds >= TIMING.ttl - TIMING.loop_wait)
    return stepDown(
      self,
      isServing ? 'because DCS is not accessible and I was a leader' : 'because postgres is not running',
    );
  if (!rival) return `INFO: no action. I am (${config.name}), the leader with the lock`;
  // Two members share one lock only if each counts the other.
  if (countsVoteOf(self, rival) && countsVoteOf(rival, self) && promotedAt(rival) >= promotedAt(self))
    return stepDown(self, 'because I do not have the lock and I was a leader');
  return `WARNING: I am (${config.name}), the leader with the lock, but ${state.rival} runs as a primary too`;
}

/** For a replica that sees no leader. */
export function stand(self: Patroni, peers: readonly Patroni[]): Remark {
  const voters = [self, ...peers.filter((peer) => countsVoteOf(self, peer))];
  if (papersOf(self).isPaused) return 'INFO: PAUSE: no action. The leader is out of reach';
  if (!hasQuorum(self, peers)) return 'WARNING: DCS is not accessible: no quorum';
  if (voters.some(({ daemon }) => daemon.state.leaderlessSeconds <= TIMING.ttl))
    return 'WARNING: the leader is out of reach, but its lock has not expired';
  const listed = 1 + self.daemon.config.raft.partner_addrs.length;
  return takeOver(self, `by acquiring session lock (${voters.length} of ${listed} votes)`);
}
