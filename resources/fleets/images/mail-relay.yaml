# A host that passes the shop's mail on.
users:
  - { name: user, uid: 1000, home: /home/user, shell: /bin/bash, comment: On-call engineer, groups: [adm, sudo] }
files:
  /home/user/: { owner: user }
  /usr/lib/postfix/sbin/master: { program: postfix-master }
  /usr/lib/systemd/system/postfix.service:
    text: |
      [Unit]
      Description=Postfix Mail Transport Agent
      After=network.target

      [Service]
      ExecStart=/usr/lib/postfix/sbin/master
      ExecReload=/bin/kill -HUP $MAINPID

      [Install]
      WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/postfix.service: { link: /lib/systemd/system/postfix.service }
