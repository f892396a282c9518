import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HostHealth } from '#shared/panels.ts';
import { Meter } from '../components/meter.tsx';
import { formatPercent } from '../format.ts';
import { toneOfUse } from './readings.ts';
import { siteOf } from './sites.ts';

function Use({ share }: { share: number }): ReactNode {
  const tone = toneOfUse(share);
  return (
    <span className="use">
      <Meter share={share} tone={tone} />
      <span>
        {tone !== 'accent' && <TriangleAlert className={tone} />}
        {formatPercent(share)}
      </span>
    </span>
  );
}

function Host({ host }: { host: HostHealth }): ReactNode {
  const disks = host.disks.map(({ mount, used }) => [`Disk ${mount}`, used] as const);
  return (
    <li className="host">
      <strong>{host.name}</strong>
      {[['CPU', host.cpu] as const, ['Memory', host.memory] as const, ...disks].map(([label, share]) => (
        <div key={label}>
          <span className="muted truncate" title={label}>
            {label}
          </span>
          <Use share={share} />
        </div>
      ))}
    </li>
  );
}

function HostRow({ host: { name, cpu, memory, disks } }: { host: HostHealth }): ReactNode {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <Use share={cpu} />
      </td>
      <td>
        <Use share={memory} />
      </td>
      <td title={disks.map(({ mount, used }) => `${mount} ${formatPercent(used)}`).join('\n')}>
        <Use share={Math.max(0, ...disks.map(({ used }) => used))} />
      </td>
    </tr>
  );
}

/** Hosts in several datacenters get a row each. Otherwise there is room for every disk. */
export function Hosts({ hosts }: { hosts: HostHealth[] }): ReactNode {
  const sites = Map.groupBy(hosts, siteOf);
  if (sites.size <= 1) {
    return (
      <ul className="stack">
        {hosts.map((host) => (
          <Host key={host.name} host={host} />
        ))}
      </ul>
    );
  }
  return Array.from(sites, ([site, members]) => (
    <table key={site} className="hosts" aria-label={`Hosts in ${site}`}>
      <thead>
        <tr>
          {[site, 'CPU', 'Memory', 'Fullest disk'].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {members.map((host) => (
          <HostRow key={host.name} host={host} />
        ))}
      </tbody>
    </table>
  ));
}
