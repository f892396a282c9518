files:
  /var/log/nginx/: { owner: root:adm }
  /var/log/nginx/access.log: { owner: www-data:adm, mode: "640" }
  /var/log/nginx/error.log: { owner: www-data:adm, mode: "640" }
  /var/www/html/index.html:
    { text: "<!doctype html>\n<title>Welcome to nginx</title>\n<h1>Welcome to nginx</h1>\n", daysOld: 212 }
  /usr/share/nginx/html/index.html: { link: /var/www/html/index.html, daysOld: 212 }
  /etc/ssl/certs/ca-certificates.crt: { pem: [root], daysOld: 212 }
  /etc/nginx/conf.d/: {}
  /etc/nginx/sites-enabled/: {}
  /etc/nginx/proxy_params:
    daysOld: 212
    text: |
      proxy_set_header Host $http_host;
      proxy_set_header X-Real-IP $remote_addr;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
      proxy_set_header X-Forwarded-Proto $scheme;
  /etc/nginx/nginx.conf:
    text: |
      user www-data;
      worker_processes auto;
      pid /run/nginx.pid;
      error_log /var/log/nginx/error.log;

      events {
          worker_connections 768;
      }

      http {
          sendfile on;
          tcp_nopush on;
          default_type application/octet-stream;
          ssl_protocols TLSv1.2 TLSv1.3;
          gzip on;
          proxy_connect_timeout 20s;

          # Log the customer's address, not the load balancer's.
          set_real_ip_from 10.0.0.0/24;
          real_ip_header X-Forwarded-For;
          access_log /var/log/nginx/access.log;

          include /etc/nginx/conf.d/*.conf;
          include /etc/nginx/sites-enabled/*;
      }
  /etc/logrotate.d/nginx:
    text: |
      /var/log/nginx/*.log {
      	daily
      	missingok
      	rotate 14
      	compress
      	notifempty
      	create 0640 www-data adm
      	sharedscripts
      	postrotate
      		[ ! -f /run/nginx.pid ] || kill -USR1 "$(cat /run/nginx.pid)"
      	endscript
      }
  /usr/lib/systemd/system/nginx.service:
    text: |
      [Unit]
      Description=A high performance web server and a reverse proxy server
      Documentation=man:nginx(8)
      After=network-online.target

      [Service]
      Type=forking
      PIDFile=/run/nginx.pid
      ExecStartPre=/usr/sbin/nginx -t -q -g 'daemon on; master_process on;'
      ExecStart=/usr/sbin/nginx -g 'daemon on; master_process on;'
      ExecReload=/usr/sbin/nginx -g 'daemon on; master_process on;' -s reload
      KillMode=mixed

      [Install]
      WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/nginx.service: { link: /lib/systemd/system/nginx.service }
