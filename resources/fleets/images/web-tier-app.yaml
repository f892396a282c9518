# The app as web-tier runs it, with its data on another host.
files:
  /etc/app.conf:
    text: |
      # shop-app reads this file only when it starts.
      [server]
      bind = 0.0.0.0
      port = 8080
      workers = 16
      backlog = 128

      [database]
      host = db.internal
      port = 5432
      name = shop
      user = app
      password = example-only
      pool_size = 8

      [cache]
      host = cache.internal
      port = 6379
      password = example-only

      [log]
      # Also the audit trail: orders and carts are refused if they cannot be logged.
      file = /var/log/app.log
      level = info
