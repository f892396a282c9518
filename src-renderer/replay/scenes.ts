import type { EpisodeEvent } from '#shared/events.ts';
import { advance, OPENING_SCENE, type Scene } from '../episode/scene.ts';

const EVENTS_PER_CHECKPOINT = 500;

/** Gives the scene after any number of events, folding from the nearest checkpoint. */
export function scenesOf(events: readonly EpisodeEvent[]): (count: number) => Scene {
  const checkpoints = [OPENING_SCENE];
  const sceneAt = (count: number, checkpoint: number): Scene =>
    advance(checkpoints[checkpoint] ?? OPENING_SCENE, events.slice(checkpoint * EVENTS_PER_CHECKPOINT, count));
  for (let count = EVENTS_PER_CHECKPOINT; count <= events.length; count += EVENTS_PER_CHECKPOINT) {
    checkpoints.push(sceneAt(count, checkpoints.length - 1));
  }
  return (count) => sceneAt(count, Math.floor(count / EVENTS_PER_CHECKPOINT));
}
