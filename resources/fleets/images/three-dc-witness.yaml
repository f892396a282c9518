# The third vote in the ledger's elections. It holds no data.
users:
  - { name: patroni, uid: 995, home: /var/lib/patroni }
files:
  /usr/bin/patroni_raft_controller: { program: patroni, size: 1K }
  /etc/patroni/patroni.yml:
    text: |
      scope: ledger
      name: dc3
      raft:
        self_addr: 10.3.0.11:2222
        partner_addrs: [10.1.0.11:2222, 10.2.0.11:2222]
  /etc/systemd/system/multi-user.target.wants/patroni.service: { link: /etc/systemd/system/patroni.service }
  /etc/systemd/system/patroni.service:
    text: |
      [Unit]
      Description=Raft witness for Patroni
      After=network.target

      [Service]
      Type=notify
      User=patroni
      ExecStart=/usr/bin/patroni_raft_controller /etc/patroni/patroni.yml
      ExecReload=/bin/kill -HUP $MAINPID
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
