# certbot, with a certificate for shop.example.com that it renews through the web server.
files:
  /var/www/acme/: {}
  /var/log/letsencrypt/: { owner: root:adm, mode: "750" }
  /var/log/letsencrypt/letsencrypt.log: {}
  /etc/letsencrypt/renewal-hooks/deploy/: {}
  /etc/letsencrypt/live/shop.example.com/cert.pem: { pem: [site] }
  /etc/letsencrypt/live/shop.example.com/chain.pem: { pem: [intermediate] }
  /etc/letsencrypt/live/shop.example.com/fullchain.pem: { pem: [site, intermediate] }
  /etc/letsencrypt/live/shop.example.com/privkey.pem: { pem: [key], mode: "600" }
  /etc/letsencrypt/renewal/shop.example.com.conf:
    text: |
      [renewalparams]
      authenticator = webroot
      webroot_path = /var/www/acme,
      renew_hook = systemctl reload nginx
  /etc/cron.d/certbot:
    text: |
      # Renews whatever is within 30 days of its end.
      17 3,15 * * * root certbot -q renew
