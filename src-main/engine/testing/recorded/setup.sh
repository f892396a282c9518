mkdir -p logs/old etc/conf.d data srv/releases/v1.9.0 srv/releases/v1.10.0 srv/releases/v1.10.2 srv/cache/sess srv/empty bin
cat > logs/access.log <<'EOF'
198.51.100.23 - - [12/Mar/2024:13:58:06 +0000] "GET /api/orders?page=2 HTTP/1.1" 200 1226 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.196
203.0.113.7 - - [12/Mar/2024:13:58:15 +0000] "GET /api/orders?page=1 HTTP/1.1" 200 7144 "-" "python-requests/2.31.0" 0.495
203.0.113.7 - - [12/Mar/2024:13:58:24 +0000] "GET /static/app.js HTTP/1.1" 200 3697 "-" "python-requests/2.31.0" 0.104
203.0.113.7 - - [12/Mar/2024:13:58:25 +0000] "POST /api/checkout HTTP/1.1" 200 6907 "-" "python-requests/2.31.0" 1.172
203.0.113.7 - - [12/Mar/2024:13:58:34 +0000] "GET /api/orders?page=3 HTTP/1.1" 200 3118 "-" "python-requests/2.31.0" 1.124
203.0.113.70 - - [12/Mar/2024:13:58:36 +0000] "GET /static/app.js HTTP/1.1" 200 8173 "-" "Mozilla/5.0 (iPhone)" 0.956
10.0.1.11 - - [12/Mar/2024:13:58:44 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.28" 1.179
203.0.113.7 - - [12/Mar/2024:13:58:53 +0000] "POST /login HTTP/1.1" 401 4757 "-" "python-requests/2.31.0" 1.051
198.51.100.23 - - [12/Mar/2024:13:58:56 +0000] "GET /api/users/17 HTTP/1.1" 200 6949 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.145
10.0.1.11 - - [12/Mar/2024:13:59:09 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.28" 0.143
203.0.113.7 - - [12/Mar/2024:13:59:14 +0000] "POST /login HTTP/1.1" 302 0 "-" "python-requests/2.31.0" 0.585
203.0.113.70 - - [12/Mar/2024:13:59:21 +0000] "GET /api/orders?page=3 HTTP/1.1" 200 7604 "-" "Mozilla/5.0 (iPhone)" 1.254
203.0.113.7 - - [12/Mar/2024:13:59:29 +0000] "POST /api/checkout HTTP/1.1" 200 2159 "-" "python-requests/2.31.0" 0.803
198.51.100.23 - - [12/Mar/2024:13:59:31 +0000] "GET /api/users/42 HTTP/1.1" 200 4592 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.129
203.0.113.7 - - [12/Mar/2024:13:59:43 +0000] "POST /login HTTP/1.1" 401 3820 "-" "python-requests/2.31.0" 0.363
203.0.113.7 - - [12/Mar/2024:13:59:47 +0000] "GET /api/orders?page=3 HTTP/1.1" 500 3027 "-" "python-requests/2.31.0" 0.011
203.0.113.7 - - [12/Mar/2024:13:59:54 +0000] "GET /static/app.js HTTP/1.1" 304 0 "-" "python-requests/2.31.0" 1.396
10.0.1.9 - - [12/Mar/2024:14:00:03 +0000] "GET /api/users/42 HTTP/1.1" 500 1736 "-" "curl/7.88.1" 0.130
203.0.113.7 - - [12/Mar/2024:14:00:05 +0000] "POST /api/checkout HTTP/1.1" 502 157 "-" "python-requests/2.31.0" 0.001
10.0.1.11 - - [12/Mar/2024:14:00:08 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.28" 1.260
198.51.100.23 - - [12/Mar/2024:14:00:11 +0000] "POST /api/checkout HTTP/1.1" 200 6006 "-" "Mozilla/5.0 (X11; Linux x86_64)" 0.239
198.51.100.23 - - [12/Mar/2024:14:00:19 +0000] "POST /api/checkout HTTP/1.1" 502 157 "-" "Mozilla/5.0 (X11; Linux x86_64)" 0.003
198.51.100.23 - - [12/Mar/2024:14:00:31 +0000] "GET /api/orders?page=1 HTTP/1.1" 502 157 "-" "Mozilla/5.0 (X11; Linux x86_64)" 0.002
203.0.113.7 - - [12/Mar/2024:14:00:44 +0000] "POST /login HTTP/1.1" 302 0 "-" "python-requests/2.31.0" 0.731
10.0.1.9 - - [12/Mar/2024:14:00:48 +0000] "GET /static/app.js HTTP/1.1" 304 0 "-" "curl/7.88.1" 0.823
203.0.113.70 - - [12/Mar/2024:14:01:01 +0000] "GET /static/app.js HTTP/1.1" 304 0 "-" "Mozilla/5.0 (iPhone)" 0.575
198.51.100.23 - - [12/Mar/2024:14:01:06 +0000] "GET /static/app.js HTTP/1.1" 304 0 "-" "Mozilla/5.0 (X11; Linux x86_64)" 0.167
203.0.113.7 - - [12/Mar/2024:14:01:08 +0000] "POST /api/checkout HTTP/1.1" 504 167 "-" "python-requests/2.31.0" 30.004
192.0.2.144 - - [12/Mar/2024:14:01:14 +0000] "GET /robots.txt HTTP/1.1" 404 153 "-" "Googlebot/2.1" 0.368
198.51.100.23 - - [12/Mar/2024:14:01:27 +0000] "GET /api/orders?page=3 HTTP/1.1" 500 7628 "-" "Mozilla/5.0 (X11; Linux x86_64)" 0.328
198.51.100.23 - - [12/Mar/2024:14:01:30 +0000] "POST /api/checkout HTTP/1.1" 499 0 "-" "Mozilla/5.0 (X11; Linux x86_64)" 9.987
10.0.1.11 - - [12/Mar/2024:14:01:39 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.28" 0.401
203.0.113.7 - - [12/Mar/2024:14:01:40 +0000] "POST /api/checkout HTTP/1.1" 200 3980 "-" "python-requests/2.31.0" 1.117
198.51.100.23 - - [12/Mar/2024:14:01:43 +0000] "POST /api/checkout HTTP/1.1" 500 8506 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.092
203.0.113.7 - - [12/Mar/2024:14:01:52 +0000] "GET /api/users/17 HTTP/1.1" 502 157 "-" "python-requests/2.31.0" 0.002
198.51.100.23 - - [12/Mar/2024:14:02:02 +0000] "GET /static/app.js HTTP/1.1" 200 5380 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.150
203.0.113.7 - - [12/Mar/2024:14:02:06 +0000] "GET /api/orders?page=1 HTTP/1.1" 200 1641 "-" "python-requests/2.31.0" 0.132
198.51.100.23 - - [12/Mar/2024:14:02:12 +0000] "GET /static/app.js HTTP/1.1" 200 4581 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.042
203.0.113.7 - - [12/Mar/2024:14:02:24 +0000] "GET /static/app.js HTTP/1.1" 200 7372 "-" "python-requests/2.31.0" 0.252
198.51.100.23 - - [12/Mar/2024:14:02:32 +0000] "POST /login HTTP/1.1" 302 0 "-" "Mozilla/5.0 (X11; Linux x86_64)" 1.374
EOF
cat > logs/app.log <<'EOF'
2024-03-12 13:58:01 INFO  [main] Starting checkout version=1.10.2 pid=2214
2024-03-12 13:58:02 INFO  [db] pool ready size=20 host=db-1:5432
2024-03-12 13:59:10 DEBUG [cache] miss key=user:42
2024-03-12 13:59:31 WARN  [db] slow query took 1840ms req=a1f3
2024-03-12 13:59:48 WARN  [db] pool usage 95% (19/20)
2024-03-12 14:00:02 ERROR [db] Timeout acquiring connection after 5000ms req=b7c2
java.sql.SQLTransientConnectionException: pool exhausted
    at com.shop.db.Pool.acquire(Pool.java:88)
    at com.shop.api.Checkout.submit(Checkout.java:142)
Caused by: java.net.SocketTimeoutException: Read timed out
    at com.shop.db.Conn.read(Conn.java:51)
    ... 12 more
2024-03-12 14:00:05 INFO  [http] retrying req=b7c2 attempt=2
2024-03-12 14:00:11 ERROR [db] Timeout acquiring connection after 5000ms req=c9d0
2024-03-12 14:00:40 ERROR [worker] job 771 failed req=d4e8
Traceback (most recent call last):
  File "/srv/app/worker.py", line 64, in run
    charge(order["card"])
KeyError: 'card'
2024-03-12 14:01:03 WARN  [cache] redis timeout host=cache-1:6379 took 250ms
2024-03-12 14:01:20 ERROR [http] connect to 10.0.2.15:8443 refused req=e5a1
2024-03-12 14:01:45 INFO  [health] errors_total=4 status=degraded
2024-03-12 14:02:09 FATAL [main] OutOfMemoryError: Java heap space
2024-03-12 14:02:30 INFO  [main] Starting checkout version=1.10.2 pid=2790
EOF
cat > logs/events.jsonl <<'EOF'
{"ts":"2024-03-12T13:59:01Z","level":"info","service":"api","msg":"request ok","status":200,"ms":41,"user":{"id":17,"plan":"free"},"tags":["http"]}
{"ts":"2024-03-12T13:59:31Z","level":"warn","service":"db","msg":"slow query","ms":1840,"tags":["sql","slow"]}
{"ts":"2024-03-12T14:00:02Z","level":"error","service":"api","msg":"upstream timeout","status":504,"ms":30001,"user":{"id":42,"plan":"pro"},"tags":["http","slow"]}
{"ts":"2024-03-12T14:00:09Z","level":"info","service":"auth","msg":"login ok","status":200,"ms":88,"user":{"id":108,"plan":"pro"},"tags":[]}
{"ts":"2024-03-12T14:00:40Z","level":"error","service":"worker","msg":"job \"charge\" failed","ms":312,"user":null,"tags":["job"]}
{"ts":"2024-03-12T14:01:03Z","level":"warn","service":"api","msg":"cache Timeout, using db","status":200,"ms":250,"user":{"id":42,"plan":"pro"},"tags":["http"]}
{"ts":"2024-03-12T14:01:20Z","level":"error","service":"api","msg":"connection refused","status":502,"ms":3,"user":{"id":17,"plan":"free"},"tags":["http"]}
{"ts":"2024-03-12T14:02:30Z","level":"info","service":"worker","msg":"restarted","ms":5,"tags":["job"]}
EOF
cat > etc/app.conf <<'EOF'
# checkout service
[server]
port = 8080
workers = 4
timeout = 30
#debug = true

[database]
host = db-1.internal
port = 5432
pool_size = 20   # raised in February
timeout = 5

[cache]
url = redis://cache-1:6379/0
ttl = 300
EOF
cat > etc/app.env <<'EOF'
# deploy settings
APP_ENV=production
DB_URL=postgres://app@db-1.internal:5432/shop?sslmode=require
MAX_CONN=100
BANNER="Shop is up"
EOF
cat > etc/conf.d/shop.conf <<'EOF'
upstream app {
    server 10.0.1.21:8080;
    server 10.0.1.22:8080;
    server 10.0.1.23:8080 backup;
}
server {
    listen 80;
    location / {
        proxy_pass http://app;
        proxy_read_timeout 30s;
    }
}
EOF
printf 'server {\n    listen 8081;\n    stub_status;\n}\n' > etc/conf.d/status.conf
printf 'proxy_read_timeout 5s;\n' > etc/conf.d/old.conf.bak
cat > data/hosts.csv <<'EOF'
host,role,zone,cpu,mem_mb,disk
web-1,web,a,72.5,2048,12G
web-2,web,b,91.0,2048,900M
web-10,web,a,8.25,4096,3.5G
db-1,db,a,98.2,16384,1.2T
db-2,db,b,35.0,16384,870G
cache-1,cache,b,12.0,8192,512K
EOF
cat > data/cluster.json <<'EOF'
{"name":"shop","paused":false,"limits":{"cpu":2,"memory":"512Mi"},"members":[{"name":"db-1","role":"leader","state":"running","lag":0},{"name":"db-2","role":"replica","state":"streaming","lag":12},{"name":"db-3","role":"replica","state":"stopped","lag":null}]}
EOF
cat > data/df.txt <<'EOF'
Filesystem      Size  Used Avail Use% Mounted on
/dev/vda1        20G  8.1G   11G  43% /
/dev/vdb1        50G   50G     0 100% /var/log
/dev/vdc1       200G  172G   28G  87% /var/lib/postgresql
tmpfs           2.0G     0  2.0G   0% /dev/shm
EOF
cat > data/ps.txt <<'EOF'
USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND
root         812  0.0  0.1  10360  2140 ?        Ss   Mar11   0:00 nginx: master process /usr/sbin/nginx
www-data     813  1.2  0.2  11020  4312 ?        S    Mar11   3:07 nginx: worker process
app         2790 96.4 61.0 4812004 2451200 ?     Sl   14:02  12:41 java -Xmx2g -jar checkout.jar
app         2811  0.0  0.0      0     0 ?        Z    14:02   0:00 [sh] <defunct>
postgres     955 12.5  8.3 221400 334100 ?       Ds   Mar11  40:19 postgres: checkpointer
EOF
printf 'cache-1\ndb-1\ndb-2\nweb-1\nweb-10\nweb-2\n' > data/expected.txt
printf 'cache-1\ndb-1\nweb-1\nweb-2\nweb-3\n' > data/alive.txt
printf 'web-1\r\nweb-2\r\n' > data/crlf.txt
printf '2790' > data/app.pid
printf 'postmortem draft\nowner: dana\n' > 'data/incident notes.txt'
printf '2024-03-11 09:00:00 ERROR [db] deadlock detected\n2024-03-11 09:00:04 INFO  [db] recovered\n' > logs/old/app.log.1
printf '2024-03-10 22:15:00 INFO  [main] nightly job done\n' > logs/old/app.log.2
printf '' > logs/empty.log
printf '1.9.0\n' > srv/releases/v1.9.0/VERSION
printf '1.10.0\n' > srv/releases/v1.10.0/VERSION
printf '1.10.2\n' > srv/releases/v1.10.2/VERSION
printf 'a\n' > srv/cache/sess/s1.tmp
printf 'bb\n' > srv/cache/sess/s2.tmp
printf '%020000d\n' 0 > srv/cache/blob.bin
printf 'held\n' > srv/cache/.lock
printf 'placeholder\n' > etc/tls.key
cat > bin/check.sh <<'EOF'
#!/bin/bash
echo "checking ${1:-all}"
if [ "$1" = db ]; then
  echo "db unreachable" >&2
  exit 2
fi
echo ok
EOF
printf '#!/bin/bash\necho "deploying $1"\n' > bin/deploy.sh
ln -s releases/v1.10.2 srv/current
ln -s releases/v1.8.0 srv/previous
chmod 755 bin/check.sh
chmod 600 etc/tls.key
chmod 666 etc/app.env
