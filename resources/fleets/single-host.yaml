player: user
hosts:
  sre-lab:
    images: [debian-12]
    address: 10.0.1.10
    cores: 4
    memory: 8192M
    swap: 2048M
    openPorts: [22, 80, 443]
    mounts:
      - { path: /, device: /dev/sda1, size: 51200M }
      - { path: /boot, device: /dev/sda2, size: 512M }
      - { path: /var/log, device: /dev/sdb1, size: 10240M }
      - { path: /tmp, device: /dev/sdc1, size: 4096M }
    users:
      - { name: user, uid: 1000, home: /home/user, shell: /bin/bash, comment: On-call engineer, groups: [adm, sudo] }
    files:
      /home/user/: { owner: user }
services: {}
dns:
  server: 10.0.0.2
  records: { shop.example.com: 10.0.1.10, sre-lab.internal: 10.0.1.10 }
traffic: { site: shop.example.com, port: 80, through: 10.0.0.5, perSecond: 24, routes: [] }
