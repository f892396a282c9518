import { LoaderCircle, Pause, Play, StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { CREW_SPEEDS, type CrewState, type Direction } from '#shared/crew.ts';
import { IconButton } from '../components/button.tsx';
import { Select } from '../components/fields.tsx';

const SPEEDS = CREW_SPEEDS.map((speed): [string, string] => [String(speed), `${speed}×`]);

interface CrewControlsProps {
  crew: CrewState;
  /** With no terminal to type in, the keyboard starts here. */
  takesFocus: boolean;
  direct(direction: Direction): void;
}

export function CrewControls({ crew, takesFocus, direct }: CrewControlsProps): ReactNode {
  const isPlaying = crew.status === 'playing';
  return (
    <>
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? 'Pause' : 'Play'}
        look={takesFocus && crew.status !== 'taken' ? 'primary' : 'plain'}
        autoFocus={takesFocus}
        onClick={() => direct({ order: isPlaying ? 'pause' : 'play' })}
      />
      <IconButton icon={StepForward} label="One step" onClick={() => direct({ order: 'step' })} />
      <Select
        label="Speed"
        value={String(crew.speed)}
        options={SPEEDS}
        onChange={(value) => direct({ speed: CREW_SPEEDS.find((speed) => String(speed) === value) })}
      />
    </>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="accent spinner" />;
}
