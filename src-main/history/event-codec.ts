import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { EpisodeEvent } from '#shared/events.ts';

export type StoredEvent = string | Buffer;

/**
 * Turns one episode's events into rows and back, in order. An event is JSON text. A frame is deflated with the frame
 * before it as the dictionary, so that it costs only what changed.
 */
export class EventCodec {
  #previousFrame: Buffer = Buffer.alloc(0);

  encode(event: EpisodeEvent): StoredEvent {
    const json = JSON.stringify(event);
    if (event.type !== 'frame') return json;
    const dictionary = this.#previousFrame;
    this.#previousFrame = Buffer.from(json);
    return deflateRawSync(this.#previousFrame, { dictionary });
  }

  decode(stored: StoredEvent): EpisodeEvent {
    if (typeof stored === 'string') return EpisodeEvent.parse(JSON.parse(stored));
    this.#previousFrame = inflateRawSync(stored, { dictionary: this.#previousFrame });
    return EpisodeEvent.parse(JSON.parse(this.#previousFrame.toString()));
  }
}
