import type { Command } from '../../kernel/command.ts';
import { conntrack } from './conntrack.ts';
import { curl } from './curl/curl.ts';
import { dig } from './dns/dig.ts';
import { host } from './dns/host.ts';
import { nslookup } from './dns/nslookup.ts';
import { resolvectl } from './dns/resolvectl.ts';
import { ethtool } from './ethtool.ts';
import { getent } from './getent.ts';
import { ifconfig } from './ifconfig.ts';
import { ip } from './ip/ip.ts';
import { tc } from './ip/tc.ts';
import { iptables } from './iptables/iptables.ts';
import { netfilterPersistent } from './iptables/persistent.ts';
import { iptablesRestore, iptablesSave } from './iptables/save.ts';
import { mtr } from './mtr.ts';
import { nc } from './nc.ts';
import { ping } from './ping.ts';
import { netstat } from './sockets/netstat.ts';
import { ss } from './sockets/ss.ts';
import { serialConsole } from './ssh/console.ts';
import { scp } from './ssh/scp.ts';
import { ssh } from './ssh/ssh.ts';
import { telnet } from './telnet.ts';
import { certbot } from './tls/certbot.ts';
import { openssl } from './tls/openssl.ts';
import { traceroute } from './traceroute.ts';
import { wget } from './wget.ts';

export const NETWORK_COMMANDS: readonly Command[] = [
  certbot,
  conntrack,
  curl,
  dig,
  ethtool,
  getent,
  host,
  ifconfig,
  ip,
  iptables,
  iptablesRestore,
  iptablesSave,
  mtr,
  nc,
  netfilterPersistent,
  netstat,
  nslookup,
  openssl,
  ping,
  resolvectl,
  scp,
  serialConsole,
  ss,
  ssh,
  tc,
  telnet,
  traceroute,
  wget,
];
