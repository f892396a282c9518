import { UserError } from '#engine/errors.ts';
import { LOAD_TEST_SLOTS } from '#shared/limits.ts';
import { PROFILES, type Profile } from '#shared/loadtest.ts';

export interface Slot {
  label: string;
  profile: Profile;
}

/** A role that has several slots numbers them, however they were written. */
export function parseSlots(text: string): Slot[] {
  const profiles: Profile[] = [];
  for (const part of text.split(',').filter((each) => each.trim() !== '')) {
    const [, count = '1', name = ''] = /^(?:(\d+)x)?(.*)$/s.exec(part.trim()) ?? [];
    const profile = PROFILES.find((each) => each.name === name);
    if (!profile)
      throw new UserError(`There is no role "${name}". The roles are ${PROFILES.map((each) => each.name).join(', ')}.`);
    if (profiles.length + Number(count) > LOAD_TEST_SLOTS)
      throw new UserError(`The limit is ${LOAD_TEST_SLOTS} slots.`);
    profiles.push(...Array.from({ length: Number(count) }, () => profile));
  }
  if (profiles.length === 0) throw new UserError('Name at least one slot, such as Dev or 2xResearch.');
  return profiles.map((profile, index) => {
    const isAlone = profiles.indexOf(profile) === profiles.lastIndexOf(profile);
    const number = profiles.slice(0, index + 1).filter((each) => each === profile).length;
    return { label: isAlone ? profile.name : `${profile.name}-${number}`, profile };
  });
}
