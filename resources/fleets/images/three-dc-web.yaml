# The shop's app with only its home page in use, so that each datacenter has something to answer with.
files:
  /opt/app/bin/app: { program: shop-app, build: 2.14.0, size: 39M }
  /etc/app.conf: { text: "[server]\nbind = 0.0.0.0\nport = 80\n" }
  /etc/systemd/system/app.service:
    text: |
      [Unit]
      Description=Web application

      [Service]
      Type=notify
      ExecStart=/opt/app/bin/app --config /etc/app.conf
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/app.service: { link: /etc/systemd/system/app.service }
