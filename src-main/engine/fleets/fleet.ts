import { z } from 'zod';
import { ClusterSpec } from '../services/postgres/cluster-spec.ts';
import { parseSize } from '../text/sizes.ts';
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
const Image = z.strictObject({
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
});
export type HostSpec = z.infer<typeof HostSpec>;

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
    }),
  ),
});

const mapOf = <Value extends z.ZodType>(value: Value): z.ZodType<ReadonlyMap<string, z.output<Value>>> =>
  z.record(z.string(), value).transform((record) => new Map(Object.entries(record) as [string, z.output<Value>][]));

const FleetFile = z.strictObject({
  /** The fleet that this is a variant of, whose faults can happen in it too. */
  like: z.string().optional(),
  /** The player's account. Terminals open on the first host. */
  player: z.string(),
  hosts: mapOf(HostSpec),
  services: mapOf(ServiceSpec),
  dns: z.strictObject({ server: z.ipv4(), records: mapOf(z.ipv4()) }),
  traffic: Traffic,
  /** Shell lines that are run as root as the day begins, to leave what the night's jobs would have left. */
  morning: z.array(z.string()).default([]),
  /** The command that checks the fleet as a customer would. */
  smokeTest: z.string(),
  /** Directories that hold the only copy of something. To lose a file in one is to lose data. */
  precious: z.array(z.strictObject({ host: z.string(), directory: z.string(), holds: z.string() })).default([]),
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

export function parseFleet(name: string, read: (fileName: string) => string): Fleet {
  const load = <Schema extends z.ZodType>(fileName: string, schema: Schema): z.output<Schema> =>
    parseYamlFile(read(fileName), fileName, schema);
  const fleet = load(`${name}.yaml`, SoundFleet);
  const imageNames = new Set([...fleet.hosts.values()].flatMap((host) => host.images));
  const images = new Map([...imageNames].map((image) => [image, load(`images/${image}.yaml`, Image)]));
  const services = new Map<string, ServiceSpec>();
  const serviceNames = new Map([...fleet.hosts.keys()].map((host) => [host, new Map<string, string>()]));
  for (const [service, { unit = service, group, ...spec }] of fleet.services) {
    services.set(service, { ...spec, unit, group: group ?? fleet.hosts.get(spec.host)?.group });
    serviceNames.get(spec.host)?.set(unit, service);
  }
  return Object.freeze({ ...fleet, name, images, services, serviceNames });
}
