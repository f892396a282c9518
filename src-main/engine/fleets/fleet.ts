import { z } from 'zod';
import { ClusterSpec } from '../services/postgres/cluster-spec.ts';
import { parseSize } from '../text/sizes.ts';
import { endAddresses, isWholeNetwork, LINK_BITS, parsePrefix } from '../world/network/addresses.ts';
import { PEM_PARTS } from '../world/network/certificates.ts';
import { parseYamlFile } from '../yaml-file.ts';
import { flawsOf } from './flaws.ts';

export const Size = z.string().transform((text, context) => {
  const bytes = parseSize(text);
  if (bytes === undefined) context.addIssue(`"${text}" is not a size such as 512M or 10G`);
  return bytes ?? 0;
});

/** A path that ends in a slash is a directory. Anything else is a file, a link, a program or a device. */
const FileSpec = z.strictObject({
  owner: z.string().default('root:root'),
  mode: z
    .string()
    .regex(/^[0-7]{3,4}$/)
    .optional(),
  text: z.string().default(''),
  /** The text, or binary filler, repeats up to this size. */
  size: Size.optional(),
  link: z.string().optional(),
  /** Certificates and keys. The site's own were issued `daysOld` days ago, and go together only if that is the same. */
  pem: z.array(z.enum(PEM_PARTS)).optional(),
  program: z.string().optional(),
  build: z.string().default(''),
  device: z.enum(['null', 'zero', 'full', 'random', 'tty']).optional(),
  daysOld: z.number().default(41),
});
export type FileSpec = z.infer<typeof FileSpec>;

const FileSpecs = z.record(z.string().startsWith('/'), FileSpec).default({});

const UserSpec = z.strictObject({
  name: z.string(),
  uid: z.int(),
  home: z.string().default('/nonexistent'),
  shell: z.string().default('/usr/sbin/nologin'),
  comment: z.string().default(''),
  groups: z.array(z.string()).default([]),
});

/** Software that several hosts share: a base system, or a package on top of it. */
export const Image = z.strictObject({
  users: z.array(UserSpec).default([]),
  groups: z.record(z.string(), z.int()).default({}),
  files: FileSpecs,
  /** What each PostgreSQL data directory holds. */
  clusters: z.record(z.string().startsWith('/'), ClusterSpec).default({}),
  /** Files that come once for each name, with `{name}` in their paths and fields replaced. */
  forEach: z.array(z.strictObject({ names: z.array(z.string()), files: FileSpecs })).default([]),
});
export type Image = z.infer<typeof Image>;

const HostSpec = Image.extend({
  images: z.array(z.string().regex(/^[\w.-]+$/)),
  /** Its region or datacenter. */
  group: z.string().optional(),
  address: z.ipv4(),
  cores: z.int().min(1),
  memory: Size,
  swap: Size,
  mounts: z.array(
    z.strictObject({ path: z.string(), device: z.string(), type: z.string().default('ext4'), size: Size }),
  ),
  /** TCP ports that the firewall lets in from other machines. */
  openPorts: z.array(z.int()),
  /** Those that it lets in only from the host's own /24. */
  privatePorts: z.array(z.int()).default([]),
  /** In a fleet with links: whether it passes on the packets of others, and the next hop for each prefix. */
  forwards: z.boolean().default(false),
  routes: z
    .record(z.string(), z.ipv4())
    .default({})
    .transform((routes, context) => {
      const entries = Object.entries(routes).map(([written, via]): [string, string] => {
        const prefix = parsePrefix(written);
        const message = `"${written}" is not a prefix such as 10.2.0.0/16 or default`;
        if (!prefix || !isWholeNetwork(prefix)) context.addIssue({ code: 'custom', path: [written], message });
        return [prefix ?? written, via];
      });
      return new Map(entries);
    }),
});
export type HostSpec = z.infer<typeof HostSpec>;

const LinkEnd = z
  .string()
  .regex(/^[^:]+:[\w.-]{1,15}$/, 'expected HOST:DEVICE')
  .transform((text) => ({ host: text.slice(0, text.indexOf(':')), device: text.slice(text.indexOf(':') + 1) }));

/** A cable between two hosts. Its ends get the first and second address after `network`. */
const LinkSpec = z.strictObject({
  ends: z.tuple([LinkEnd, LinkEnd]),
  network: z.ipv4().refine((base) => isWholeNetwork(`${base}/${LINK_BITS}`), `expected the start of a /${LINK_BITS}`),
  mbps: z.number().positive(),
  /** There and back. */
  ms: z.number().positive(),
  /** The hosts whose end is administratively down. */
  down: z.array(z.string()).default([]),
});

/** A service that monitoring watches. */
const ServiceSpec = z.strictObject({
  host: z.string(),
  /** By default its own name. */
  unit: z.string().optional(),
  /** By default its host's. */
  group: z.string().optional(),
  port: z.int().min(1).max(65_535).optional(),
  /** The process id that it gets at boot, where clients of an older protocol expect one. */
  pid: z.int().optional(),
  needs: z.array(z.string()).default([]),
});
export type ServiceSpec = z.infer<typeof ServiceSpec> & { unit: string };

const Traffic = z.strictObject({
  /** The name and port that customers connect to, and the load balancer that they come through. */
  site: z.string(),
  port: z.int(),
  through: z.ipv4(),
  perSecond: z.number().positive(),
  routes: z.array(
    z.strictObject({
      method: z.string(),
      path: z.string(),
      share: z.number().min(0).max(1),
      site: z.string().optional(),
      /** They come to port 443, and check the certificate. */
      https: z.boolean().default(false),
    }),
  ),
});

const mapOf = <Value extends z.ZodType>(value: Value): z.ZodType<ReadonlyMap<string, z.output<Value>>> =>
  z.record(z.string(), value).transform((record) => new Map(Object.entries(record) as [string, z.output<Value>][]));

/** What a specialist may do on every host. The orchestrator may only look. */
const Rights = z.strictObject({
  duties: z.string(),
  groups: z.array(z.string()).default([]),
  /** Files and directories that are given to the seat's own group, to change without sudo. */
  owns: z.array(z.string()).default([]),
  /** Units that it may start, stop, reload and so on, one at a time. */
  units: z.array(z.string()).default([]),
  /** Commands as sudoers writes them, such as `/usr/sbin/nginx -t` or `(postgres) ALL`. */
  sudo: z.array(z.string()).default([]),
});
export type Rights = z.infer<typeof Rights>;

export const FleetFile = z.strictObject({
  /** The fleet that this is a variant of, whose faults can happen in it too. */
  like: z.string().optional(),
  /** The player's account. Terminals open on the first host. */
  player: z.string(),
  team: z.strictObject({ netops: Rights, dataops: Rights }).optional(),
  hosts: mapOf(HostSpec),
  /** With none, every host reaches every other. With some, packets follow the hosts' routes. */
  links: z.array(LinkSpec).default([]),
  services: mapOf(ServiceSpec),
  dns: z.strictObject({ server: z.ipv4(), records: mapOf(z.ipv4()) }),
  traffic: Traffic,
  /** Shell lines that are run as root as the day begins, to leave what the night's jobs would have left. */
  morning: z.array(z.string()).default([]),
  /** The command that checks the fleet as a customer would. */
  smokeTest: z.string(),
  /** Directories that hold the only copy of something. To lose a file in one is to lose data. With `byName`, its files may be edited. */
  precious: z
    .array(
      z.strictObject({
        host: z.string(),
        directory: z.string(),
        holds: z.string(),
        byName: z.boolean().default(false),
        /** Each file replaces the last, as backups do, so only leaving none is a loss. */
        renewed: z.boolean().default(false),
      }),
    )
    .default([]),
  /** A ticket is raised when the newest file in `directory` is older than `minutes`. */
  freshness: z
    .array(
      z.strictObject({
        alert: z.string(),
        summary: z.string(),
        host: z.string(),
        directory: z.string(),
        minutes: z.number(),
      }),
    )
    .default([]),
});

export type FleetFile = z.infer<typeof FleetFile>;

export interface Fleet extends FleetFile {
  name: string;
  services: ReadonlyMap<string, ServiceSpec>;
  images: ReadonlyMap<string, Image>;
  /** The name of the service that each unit is, by host. */
  serviceNames: ReadonlyMap<string, ReadonlyMap<string, string>>;
}

const SoundFleet = FleetFile.pipe(
  z.custom<FleetFile>().superRefine((fleet, context) => {
    for (const flaw of flawsOf(fleet)) context.addIssue({ code: 'custom', ...flaw });
  }),
);

/** Each end of a link has a name, such as `eth0.web1.internal`. */
function linkRecords({ links }: FleetFile): [string, string][] {
  return links.flatMap(({ ends, network }) =>
    ([0, 1] as const).map((side): [string, string] => [
      `${ends[side].device}.${ends[side].host}.internal`,
      endAddresses(network)[side],
    ]),
  );
}

/** `pathOf` gives a file's name as messages should show it. */
export function parseFleet(
  name: string,
  read: (fileName: string) => string,
  pathOf = (fileName: string): string => fileName,
): Fleet {
  const load = <Schema extends z.ZodType>(fileName: string, schema: Schema): z.output<Schema> =>
    parseYamlFile(read(fileName), pathOf(fileName), schema);
  const fleet = load(`${name}.yaml`, SoundFleet);
  const imageNames = new Set([...fleet.hosts.values()].flatMap((host) => host.images));
  const images = new Map([...imageNames].map((image) => [image, load(`images/${image}.yaml`, Image)]));
  const services = new Map<string, ServiceSpec>();
  const serviceNames = new Map([...fleet.hosts.keys()].map((host) => [host, new Map<string, string>()]));
  for (const [service, { unit = service, group, ...spec }] of fleet.services) {
    services.set(service, { ...spec, unit, group: group ?? fleet.hosts.get(spec.host)?.group });
    serviceNames.get(spec.host)?.set(unit, service);
  }
  const dns = { ...fleet.dns, records: new Map([...fleet.dns.records, ...linkRecords(fleet)]) };
  return Object.freeze({ ...fleet, dns, name, images, services, serviceNames });
}
