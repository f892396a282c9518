# What leaves the shop: mail, webhooks and invoices.
files:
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
  /etc/shop/email.conf:
    owner: root:shop
    mode: "664"
    text: |
      port = 8012
      workers = 16
      queue_length = 16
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
