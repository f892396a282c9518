import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { flushCaches, resolved } from '../../../services/resolved.ts';
import { instancesOf } from '../../../services/service.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { hostsFile, queryDns, STUB_ADDRESS, type Stub, stubOn } from '../../../world/network/names.ts';
import { Refusal, reportingRefusal } from '../../refusal.ts';

const VERBS = ['status', 'query', 'statistics', 'flush-caches'];

function query({ world, host }: Proc, name: Bytes): Bytes[] {
  const listed = hostsFile(world, host).get(name);
  const answer = listed
    ? { address: listed }
    : queryDns(world, host, STUB_ADDRESS, name.includes('.') ? name : `${name}.internal`);
  if (answer === 'unknown-name') throw new Refusal(`${name}: Name '${name}' not found`);
  if (answer === 'resolver-timeout')
    throw new Refusal(`${name}: resolve call failed: All attempts to contact name servers or networks failed`);
  const origin = 'expiresAt' in answer ? 'cache' : 'network';
  return [
    `${name}: ${answer.address}`,
    '',
    `-- Information acquired via protocol DNS in ${origin === 'cache' ? '412us' : '1.3ms'}.`,
    '-- Data is authenticated: no; Data was acquired via local or encrypted transport: no',
    `-- Data from: ${listed ? 'synthetic' : origin}`,
  ];
}

const status = ({ servers }: Stub): Bytes[] => [
  'Global',
  '         Protocols: -LLMNR -mDNS -DNSOverTLS DNSSEC=no/unsupported',
  '  resolv.conf mode: foreign',
  `Current DNS Server: ${servers[0] ?? ''}`,
  `       DNS Servers: ${servers.join(' ')}`,
];

const statistics = ({ cache, hits, misses }: Stub): Bytes[] => [
  'Cache',
  `  Current Cache Size: ${cache.size}`,
  `          Cache Hits: ${hits}`,
  `        Cache Misses: ${misses}`,
];

function* perform(proc: Proc, [verb = 'status', ...names]: readonly Bytes[]): Run {
  if (!VERBS.includes(verb)) throw new NotSimulated(`the command ${verb}`);
  const stub = stubOn(proc.host);
  const [service] = instancesOf(resolved, proc.world, proc.host);
  if (!stub || !service)
    throw new Refusal('Failed to get global data: Unit dbus-org.freedesktop.resolve1.service not found.');
  proc.consulted('dns');
  if (verb === 'flush-caches') {
    flushCaches(service);
    proc.changed('setting', 'flushed', 'the DNS cache');
  } else if (verb === 'query') {
    if (names.length === 0) throw new Refusal('Too few arguments.');
    for (const name of names) proc.print(joinLines(query(proc, name)));
  } else proc.print(joinLines((verb === 'status' ? status : statistics)(stub)));
  return 0;
}

export const resolvectl = defineCommand({
  name: 'resolvectl',
  summary: "ask the host's caching resolver, or empty its cache",
  usage: '[status | query NAME... | statistics | flush-caches]',
  image: 'resolved',
  options: { noPager: { flags: '--no-pager', help: 'what is always done here' } },
  notSimulated: '-4 -6 -c --class -i --interface -p --protocol -t --type --cache --json --legend',
  complete: (_proc, operands) => (operands.length === 0 ? VERBS : []),
  run: (proc, { operands }): Run => reportingRefusal(proc, perform(proc, operands)),
});
