import { logKernel } from '../../world/journal.ts';
import { attachmentAt } from '../../world/network/links.ts';
import { hostNamed, type World } from '../../world/world.ts';

/** Cuts or mends the link on a device. The kernels at both ends notice. */
export function setCut(world: World, host: string, device: string, isCut: boolean): void {
  const link = attachmentAt(world, host, device)?.link;
  if (!link) return;
  link.isCut = isCut;
  for (const end of link.ends)
    logKernel(world, hostNamed(world, end.host), 'warning', `${end.device}: NIC Link is ${isCut ? 'Down' : 'Up'}`);
}
