import { describe, expect, it } from 'vitest';
import { keyboard } from '#engine/testing/keyboard.ts';
import { sandbox, sh } from '#engine/testing/sandbox.ts';

describe('iptables', () => {
  it('needs root', () => {
    expect(keyboard().type('iptables -L; echo $?')).toMatch(/you must be root\)\s+4/);
  });

  it('finds and deletes a rule however it is spelled', () => {
    const { sh } = sandbox();
    const before = sh('iptables -S').stdout;
    sh('iptables -I INPUT 2 -s 203.0.113.9/24 -p tcp --dport ssh -j REJECT');
    const saved = '-A INPUT -s 203.0.113.0/24 -p tcp -m tcp --dport 22 -j REJECT --reject-with icmp-port-unreachable';
    expect(sh('iptables -S INPUT 2').stdout).toBe(`${saved}\n`);
    expect(sh(`iptables ${saved.replace('-A', '-C')} && iptables ${saved.replace('-A', '-D')}`).status).toBe(0);
    expect(sh('iptables -S').stdout).toBe(before);
    expect(sh(`iptables ${saved.replace('-A', '-C')}`).status).toBe(1);
  });

  it('matches a range of addresses with both of its ends, and keeps it through netfilter-persistent', () => {
    const { sh } = sandbox();
    const isOpenWith = (range) =>
      sh(`iptables -I INPUT -m iprange --src-range ${range} -j REJECT; netfilter-persistent save; iptables -D INPUT 1
        netfilter-persistent reload; nc -z localhost 80; result=$?; iptables -D INPUT 1; exit $result`).status === 0;
    const ranges = ['127.0.0.1-127.0.0.9', '126.0.0.9-127.0.0.1', '127.0.0.2-127.0.0.9', '126.0.0.9-127.0.0.0'];
    expect(ranges.map(isOpenWith)).toEqual([false, false, true, true]);
  });

  it('counts what a rule matches', () => {
    const script =
      'iptables -I INPUT -p tcp --dport 81 -j REJECT; nc -z localhost 81 81; iptables -nvL INPUT 1 -Z; iptables -nvL INPUT 1';
    expect(sh(script).stdout).toMatch(/^ +2 +120 REJECT .*\n +0 +0 REJECT /);
  });

  it('shuts customers out when the rules are flushed under a DROP policy', () => {
    const { sh, world } = sandbox();
    const { served } = world.tally;
    sh('iptables -F; sleep 10');
    expect(world.tally.served).toBe(served);
    sh('iptables -P INPUT ACCEPT; sleep 10');
    expect(world.tally.served).toBeGreaterThan(served);
  });

  it.each([
    ['-t nat -L', 'the table nat is not simulated'],
    ['-A INPUT ! -s 10.0.0.1 -j DROP', 'negation with ! is not simulated'],
    ['-A INPUT -j LOG', 'the target LOG is not simulated'],
    ['-A INPUT --dport 80 -j DROP', 'unknown option "--dport"'],
    ['-A INPUT -s 10.0.0.1/33 -j DROP', "invalid mask `33' specified"],
    ['-R INPUT 1 -s 10.0.0.1,10.0.0.2 -j DROP', 'does not specify a unique address'],
    ['-A INPUT -m iprange --src-range 10.0.0.1-x -j DROP', 'Bad value'],
    ['-A INPUT --src-range 10.0.0.1-10.0.0.2 -j DROP', 'unknown option "--src-range"'],
    ['-A input -j DROP', 'No chain/target/match by that name.'],
    ['-D INPUT 99', 'Index of deletion too big.'],
    ['-F INPUT -s 10.0.0.1', 'Illegal option'],
  ])('%s changes nothing and says why', (words, message) => {
    const { stderr, status } = sh(`before=$(iptables -S); ! iptables ${words} && [ "$before" = "$(iptables -S)" ]`);
    expect(stderr).toContain(message);
    expect(status).toBe(0);
  });

  it('restores what it saved, and nothing from a bad file', () => {
    const { sh } = sandbox();
    sh(
      `iptables -A INPUT -p tcp -m multiport --dports 1:5,9 -m state --state new -m comment --comment 'a "b"' -j ACCEPT`,
    );
    const before = sh('iptables -S').stdout;
    expect(sh('iptables-save -c > /tmp/rules; iptables -F; iptables-restore /tmp/rules; iptables -S').stdout).toBe(
      before,
    );
    const broken = sh("sed 's/--dport 443/--dport x/' /tmp/rules | iptables-restore; iptables -S");
    expect(broken).toMatchObject({ stdout: before, stderr: expect.stringContaining('line 11 failed') });
  });
});
