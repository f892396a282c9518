# The shop of single-host, grown: a load balancer, three app servers, and a database server with a standby.
player: user

team:
  netops:
    duties: the network, firewalls, the load balancer, the app and its releases
    units: [nginx, app, sshd]
    owns: [/etc/nginx/sites-enabled, /etc/app.conf]
    sudo:
      - /usr/sbin/nginx -t
      - /usr/sbin/nginx -s reload
      - /usr/sbin/iptables
      - /usr/bin/certbot certificates
      - /usr/bin/certbot renew
      - /usr/bin/certbot renew --dry-run
      - /usr/bin/ss -[ltunap]*
      - "!/usr/bin/ss * *"
      # What deploy.sh does.
      - /usr/bin/ln -sfn releases/[0-9]* /opt/app/current
      - "!/usr/bin/ln *..*"
      - "!/usr/bin/ln * * * *"
      - /usr/bin/tee -a /var/log/deploy.log
      - /usr/bin/tee /etc/app.flags
  dataops:
    duties: PostgreSQL, Redis, disks, and scheduled and batch jobs
    units: [postgres, redis, cron]
    sudo:
      - (postgres) ALL
      - (deploy) /usr/bin/kill
      - /usr/bin/du
      - /usr/bin/lsof

services:
  nginx: { host: lb-1, port: 80, needs: [app-1, app-2, app-3] }
  app-1: { host: web-1, unit: app, port: 8080, needs: [postgres, redis] }
  app-2: { host: web-2, unit: app, port: 8080, needs: [postgres, redis] }
  app-3: { host: web-3, unit: app, port: 8080, needs: [postgres, redis] }
  postgres: { host: db-1, port: 5432 }
  redis: { host: db-1, port: 6379 }
  replica: { host: db-2, unit: postgres, port: 5432, needs: [postgres] }

dns:
  server: 10.0.0.2
  records:
    lb-1.internal: 10.0.2.10
    web-1.internal: 10.0.2.11
    web-2.internal: 10.0.2.12
    web-3.internal: 10.0.2.13
    db-1.internal: 10.0.2.21
    db-2.internal: 10.0.2.22
    ntp.internal: 10.0.0.2
    shop.example.com: 10.0.2.10
    db.internal: 10.0.2.21
    cache.internal: 10.0.2.21

traffic:
  site: shop.example.com
  port: 80
  through: 10.0.0.5
  perSecond: 60
  routes:
    - { method: GET, path: /, share: 0.18 }
    - { method: GET, path: /api/products, share: 0.34, https: true }
    - { method: GET, path: /api/orders, share: 0.22, https: true }
    - { method: POST, path: /api/cart, share: 0.16, https: true }
    - { method: POST, path: /api/checkout, share: 0.1, https: true }

smokeTest: ~/scripts/health-check.sh

precious:
  - { host: db-1, directory: /var/lib/postgresql/15/main, holds: the database }

hosts:
  lb-1:
    images: [debian-12, chrony, web-tier, nginx, release-tools, certbot]
    address: 10.0.2.10
    cores: 2
    memory: 4096M
    swap: 0M
    openPorts: [22, 80, 443]
    mounts: &mounts
      - { path: /, device: /dev/sda1, size: 20480M }
      - { path: /var/log, device: /dev/sdb1, size: 10240M }
    files:
      /etc/nginx/sites-enabled/default:
        text: |
          upstream shop {
              server web-1:8080;
              server web-2:8080;
              server web-3:8080;
          }

          server {
              listen 80 default_server;
              listen 443 ssl default_server;
              server_name shop.example.com;

              ssl_certificate /etc/letsencrypt/live/shop.example.com/fullchain.pem;
              ssl_certificate_key /etc/letsencrypt/live/shop.example.com/privkey.pem;

              location /.well-known/acme-challenge/ {
                  root /var/www/acme;
              }

              location / {
                  proxy_pass http://shop;
                  proxy_read_timeout 20s;
                  include proxy_params;
              }
          }
      /home/user/scripts/health-check.sh:
        owner: user
        mode: "755"
        text: |
          #!/bin/bash
          # Asks for what a customer would, through nginx.
          failed=0
          for path in / /api/products /api/orders /health; do
            code=$(curl -s -o /dev/null -m 5 -w '%{http_code}' "https://shop.example.com$path")
            echo "$code $path"
            [ "$code" = 200 ] || failed=1
          done
          exit $failed
  web-1: &web
    images: [debian-12, chrony, web-tier, app, web-tier-app]
    address: 10.0.2.11
    cores: 4
    memory: 4096M
    swap: 1024M
    openPorts: [22]
    privatePorts: [8080]
    mounts: *mounts
  web-2: { <<: *web, address: 10.0.2.12 }
  web-3: { <<: *web, address: 10.0.2.13 }
  db-1: &db
    images: [debian-12, chrony, web-tier, postgres, redis, app-cache, web-tier-postgres, web-tier-data]
    address: 10.0.2.21
    cores: 4
    memory: 8192M
    swap: 2048M
    openPorts: [22]
    privatePorts: [5432, 6379]
    mounts:
      - { path: /, device: /dev/sda1, size: 51200M }
      - { path: /var/log, device: /dev/sdb1, size: 10240M }
      - { path: /var/lib/postgresql, device: /dev/sdc1, size: 12288M }
  db-2:
    <<: *db
    images: [debian-12, chrony, web-tier, postgres, web-tier-postgres, web-tier-standby]
    address: 10.0.2.22
