# What leaves the shop: mail, webhooks and invoices.
forEach:
  - names:
      [
        email,
        email/spool,
        email/spool/bulk,
        email/spool/orders,
        email/held,
        email/sent,
        billing,
        billing/inbox,
        billing/booked,
        billing/outbox,
        billing/issued,
        billing/quarantine,
      ]
    files:
      /data/{name}/: { owner: shop, mode: "2775", daysOld: 0 }
files:
  /data/email/relay: { owner: shop, mode: "664", text: "mail-1.internal:25\n" }
  /etc/shop/notification.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8006
      workers = 32
      queue_length = 16
      timeout_ms = 1500
      retries = 1
      email_address = 127.0.0.1:8012
      worker_address = 127.0.0.1:8003
      payment_address = 127.0.0.1:8001
      webhook_concurrency = 10000  # deliveries tried at once; they share the workers
      webhook_timeout_ms = 4000
  /etc/shop/email.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8012
      workers = 16
      queue_length = 16
      relays = mail-1.internal:25 mail-2.internal:25  # the one in use is kept in /data/email/relay
      spool_limit = 20000  # messages of all kinds in /data/email/spool
      bulk_per_second = 2
  /etc/shop/billing.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8013
      workers = 32
      queue_length = 16
      timeout_ms = 4000
      retries = 1
      payment_address = 127.0.0.1:8001
      auth_address = 127.0.0.1:8002
      drift_limit_cents = 250000  # with the ledger further than this from the payments, no invoice is shown
