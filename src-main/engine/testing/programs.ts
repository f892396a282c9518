// Sound programs in the small languages, for a fuzzer to damage.

export const PROGRAMS: Record<string, string[]> = {
  awk: [
    '{ n[$1] += $10 } END { for (k in n) printf "%-15s %8.2f\\n", k, n[k] / NR }',
    'BEGIN { FS = ":"; OFS = "," } $3 >= 1000 && !/nologin/ { $2 = ""; NF = 4; print; next }',
    'function f(a, b) { return a < 2 ? 1 : a * f(a - 1) } NR == 2, NR == 4 { print f(5), substr($0, 2, 3) }',
    '{ gsub(/[0-9]+/, "<&>"); c = split($0, p, "/"); while (c > 1) delete p[c--]; if (match($0, /a+/)) print RSTART }',
    'BEGIN { while ((getline l < "/etc/hosts") > 0) print toupper(l) | "sort -r"; close("sort -r"); exit 2 ^ 3 % 5 }',
  ],
  sed: [
    's/\\([a-z]*\\):\\(.\\{1,3\\}\\)/\\U\\2\\E-\\1/2g; 3,5d',
    '/root/,+2 { h; s/^/> /; G; y/abc/xyz/ }; $ a end',
    '1~2 { N; P; D }; 0,/bin/ c changed',
    ':a; s/o/0/; ta; 4 { =; l 20; q 3 }',
  ],
  jq: [
    '[range(5)] | map(select(. > 1) | {k: "a\\(.)", v: (. * 2)}) | group_by(.v % 4) | .[0:2]',
    'reduce range(3) as $x ({}; .a[$x] += 1) | to_entries | @json',
  ],
  sql: [
    'select status, count(*), avg(id) from orders where id between 1 and 50 group by 1 having count(*) > 0 order by 2 desc limit 3 offset 1',
    "select pid, now() - query_start, left(query, 20) from pg_stat_activity where state <> 'idle' or query like '%a_'",
    "select case when 1 in (1, 2) then round(7 / 2.0, 1) else null end, '5'::int, coalesce(null, 'a') || 'b', interval '2 days'",
    'select a.pid from pg_stat_activity a join pg_stat_activity b on a.pid = b.pid + 1 where a.pid > (select min(id) + 3 from products)',
    "begin; update orders set status = 'paid' where id = 3 returning id; delete from orders where id < 2; rollback",
    "create table t (id int primary key, n text default 'a'); insert into t values (1, 'x'), (2, 'y'); drop table t",
    'alter system set max_connections = 50',
    "select pg_reload_conf(); show work_mem; set statement_timeout = '2s'",
    'explain analyze select * from orders where id = 7; create index i on orders (status)',
    'vacuum analyze orders',
  ],
  redis: [
    'set k 5 ex 10',
    'incrby k 2',
    'config set maxmemory 100mb',
    'scan 0 match a* count 10',
    'lrange q 0 -1',
    'expire k 100',
  ],
};

export const RUNNERS: Record<string, (quoted: string) => string> = {
  awk: (program) => `awk ${program} /etc/passwd`,
  sed: (program) => `sed ${program} /etc/passwd`,
  jq: (program) => `jq -n ${program}`,
  sql: (program) => `sudo -u postgres psql shop -c ${program}`,
  redis: (program) => `echo ${program} | redis-cli`,
};
