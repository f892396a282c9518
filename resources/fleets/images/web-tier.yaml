# What every host of web-tier has: the accounts and the map.
users:
  - { name: user, uid: 1000, home: /home/user, shell: /bin/bash, comment: On-call engineer, groups: [adm, sudo] }
  - { name: deploy, uid: 1001, home: /home/deploy, shell: /bin/bash, comment: Release pipeline }
files:
  /home/deploy/: { owner: deploy }
  /home/user/: { owner: user }
  /home/user/scripts/: { owner: user }
  /home/user/README:
    owner: user
    text: |
      The shop, on six hosts in 10.0.2.0/24. Log in with ssh HOST.

        customers -> lb-1 (.10) -> web-1 (.11) -> db-1 (.21)
                     nginx         web-2 (.12)    postgres :5432  db.internal
                     :80 :443      web-3 (.13)    redis :6379     cache.internal
                                   app :8080
                                                  db-2 (.22), its standby

      lb-1   /etc/nginx/sites-enabled/default, /var/log/nginx/
             certbot renews the certificate, from /etc/cron.d/certbot
             ~/scripts/health-check.sh asks for what a customer would
      web-N  /etc/app.conf, /var/log/app.log, /opt/app/releases
             Two of the three can carry the whole load.
      db-1   sudo -u postgres psql shop; redis-cli -a example-only
             /etc/postgresql/15/main, /etc/redis
      db-2   A read-only copy of PostgreSQL that streams from db-1. The panels call it replica.

      Each host lists the changes made to it in /var/log/deploy.log. On lb-1,
      "deploy history" shows them all, and ~/runbooks says how to undo one.
  /var/log/deploy.log: {}
