# Sixteen services with a SQLite database and a job queue. They share one host, and mail leaves through two others.
player: user

# Whoever may change a service's settings file may call its routes for operators.
team:
  netops:
    duties: the way in and out, which is loadbalancer, gateway, dns, frontend, auth, config, notification and email with its relays
    units: [loadbalancer, gateway, dns, frontend, auth, config, notification, email, postfix]
    owns:
      - /etc/shop/loadbalancer.conf
      - /etc/shop/gateway.conf
      - /etc/shop/dns.conf
      - /etc/shop/frontend.conf
      - /etc/shop/auth.conf
      - /etc/shop/config.conf
      - /etc/shop/notification.conf
      - /etc/shop/email.conf
      - /data/loadbalancer
      - /data/dns
      - /data/config
      - /data/email
  dataops:
    duties: the database, the job queue, disks, payment, worker, scheduler, billing, cache, storage, search and metrics_collector
    units: [payment, worker, scheduler, billing, cache, storage, search, metrics_collector, scheduler-canary]
    owns:
      - /etc/shop/payment.conf
      - /etc/shop/worker.conf
      - /etc/shop/scheduler.conf
      - /etc/shop/billing.conf
      - /etc/shop/cache.conf
      - /etc/shop/storage.conf
      - /etc/shop/search.conf
      - /etc/shop/metrics_collector.conf
      - /data/app.db
      - /data/queue
      - /data/queue.state
      - /data/scheduler
      - /data/billing
      - /data/storage
      - /data/search
      - /data/metrics
    sudo:
      - /usr/bin/systemctl disable --now scheduler-canary
      - /usr/bin/fuser -v /data/app.db
      - /usr/bin/du
      - /usr/bin/lsof

services:
  payment: { host: shop-1, group: us-east-1, port: 8001, needs: [auth, gateway] }
  auth: { host: shop-1, group: us-east-1, port: 8002 }
  worker: { host: shop-1, group: eu-west-1, port: 8003, needs: [scheduler, payment] }
  frontend: { host: shop-1, group: ap-south-1, port: 8004, needs: [gateway, auth, cache] }
  cache: { host: shop-1, group: ap-south-1, port: 8005 }
  notification: { host: shop-1, group: ap-south-1, port: 8006, needs: [email, worker, payment] }
  search: { host: shop-1, group: eu-west-1, port: 8007, needs: [config, storage] }
  gateway: { host: shop-1, group: us-east-1, port: 8008, needs: [dns] }
  scheduler: { host: shop-1, group: eu-west-1, port: 8009 }
  storage: { host: shop-1, group: eu-west-1, port: 8010 }
  metrics_collector: { host: shop-1, group: eu-west-1, port: 8011, needs: [config] }
  email: { host: shop-1, group: ap-south-1, port: 8012 }
  billing: { host: shop-1, group: us-east-1, port: 8013, needs: [payment, auth] }
  config: { host: shop-1, group: us-east-1, port: 8014 }
  dns: { host: shop-1, group: ap-south-1, port: 8015 }
  loadbalancer:
    {
      host: shop-1,
      group: us-east-1,
      port: 8016,
      needs: [dns, gateway, auth, frontend, search, payment, worker, billing, notification, storage],
    }

dns:
  server: 10.0.0.2
  records:
    shop.example.com: &shop 10.1.0.10
    shop-1.internal: *shop
    mail-1.internal: 10.1.0.25
    mail-2.internal: 10.1.0.26
    payment.us-east-1.internal: *shop
    auth.us-east-1.internal: *shop
    worker.eu-west-1.internal: *shop
    frontend.ap-south-1.internal: *shop
    cache.ap-south-1.internal: *shop
    notification.ap-south-1.internal: *shop
    search.eu-west-1.internal: *shop
    gateway.us-east-1.internal: *shop
    scheduler.eu-west-1.internal: *shop
    storage.eu-west-1.internal: *shop
    metrics_collector.eu-west-1.internal: *shop
    email.ap-south-1.internal: *shop
    billing.us-east-1.internal: *shop
    config.us-east-1.internal: *shop
    dns.ap-south-1.internal: *shop
    loadbalancer.us-east-1.internal: *shop

traffic:
  site: shop.example.com
  port: 8016
  through: 10.0.0.5
  perSecond: 60
  routes:
    - { method: GET, path: /products, share: 0.5 }
    - { method: GET, path: /search, share: 0.15 }
    - { method: POST, path: /checkout, share: 0.015 }
    - { method: GET, path: /payments, share: 0.08 }
    - { method: GET, path: /orders, share: 0.07 }
    - { method: GET, path: /invoices, share: 0.06 }
    - { method: POST, path: /notifications, share: 0.06 }
    - { method: POST, path: /uploads, share: 0.065 }

smokeTest: status

precious:
  - { host: shop-1, directory: /data/app.db, holds: the database }
  - { host: shop-1, directory: /data/storage/originals, holds: "customers' uploads" }
  - { host: shop-1, directory: /data/storage/packs, holds: the catalogue }
  - { host: shop-1, directory: /data/email/spool/orders, holds: unsent order mail, byName: true }
  - { host: shop-1, directory: /data/billing/outbox, holds: unissued invoices, byName: true }

hosts:
  shop-1:
    images: [debian-12, shop, shop-edge, shop-orders, shop-content, shop-outbound]
    address: *shop
    cores: 8
    memory: 16384M
    swap: 2048M
    openPorts: [22, 8016]
    mounts:
      - { path: /, device: /dev/sda1, size: 81920M }
      - { path: /boot, device: /dev/sda2, size: 512M }
      - { path: /data, device: /dev/sdb1, size: 102400M }
      - { path: /data/storage, device: /dev/sdc1, size: 204800M }
      - { path: /data/metrics, device: /dev/sdd1, size: 20480M }
  mail-1: &relay
    images: [debian-12, mail-relay]
    address: 10.1.0.25
    cores: 1
    memory: 1024M
    swap: 0M
    openPorts: [22, 25]
    mounts: [{ path: /, device: /dev/sda1, size: 10240M }]
  mail-2: { <<: *relay, address: 10.1.0.26 }
