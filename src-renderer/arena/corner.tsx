import { Eye, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { SIDE_LETTERS, type Side } from '#shared/match.ts';
import { isAlone, isTeam, type Lineup } from '#shared/team.ts';
import { Calls, TokensButton } from '../calls/calls.tsx';
import { Badge, OUTCOMES } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { LogPane, Reasoning } from '../crew/log-pane.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock, formatCount } from '../format.ts';
import { HealthStrip } from './health-strip.tsx';
import { SideTag } from './side-tag.tsx';

interface CornerProps {
  side: Side;
  episode: string;
  name: string;
  lineup: Lineup;
  scene: Scene;
  /** What the side is doing, until it has an outcome. */
  doings?: ReactNode;
  /** A person is playing on this side. */
  seated?: boolean;
  /** Given while the side must not be seen. */
  onLook?(): void;
  /** Its terminals. */
  children: ReactNode;
}

/** One side of a match. */
export function Corner({
  side,
  episode,
  name,
  lineup,
  scene,
  doings,
  seated,
  onLook,
  children,
}: CornerProps): ReactNode {
  const { scorecard, steps, at } = scene;
  const outcome = scorecard && OUTCOMES[scorecard.outcome];
  const isPlain = !seated && scene.tabs.length <= 1;
  return (
    <Calls episode={episode} scene={scene} seated={seated || onLook !== undefined}>
      <section className={`corner ${onLook ? 'covered' : ''}`} aria-label={`Side ${SIDE_LETTERS[side]}`}>
        <div className="row corner-header">
          <SideTag side={side} />
          <h2 className="truncate" title={name}>
            {name}
          </h2>
          <div className="row grow muted" role="status">
            {outcome ? (
              <Badge
                {...outcome}
                label={[outcome.label, scorecard.score].filter((part) => part !== null).join(' · ')}
              />
            ) : (
              doings
            )}
          </div>
          {!isTeam(lineup) && <TokensButton />}
          <span className="muted">{formatCount(steps.length, 'step')}</span>
          <time>T+{formatClock(at)}</time>
        </div>
        <HealthStrip scene={scene} discreet={onLook !== undefined} />
        {onLook ? (
          <EmptyState icon={EyeOff} title="Hidden while you play" text="This terminal would give the drill away.">
            <Button icon={Eye} onClick={onLook}>
              Look anyway
            </Button>
          </EmptyState>
        ) : (
          <>
            <div className={`corner-terminal ${isPlain ? 'plain-terminal' : ''}`}>{children}</div>
            {!isAlone(lineup) && (
              <div className="pane corner-log">
                {isTeam(lineup) ? (
                  <LogPane scene={scene} lineup={lineup} seated={seated} />
                ) : (
                  <Reasoning scene={scene} />
                )}
              </div>
            )}
          </>
        )}
      </section>
    </Calls>
  );
}
