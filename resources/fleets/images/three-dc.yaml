# What every host of the three datacenters has: the on-call account and the map.
users:
  - { name: user, uid: 1000, home: /home/user, shell: /bin/bash, comment: On-call engineer, groups: [adm, sudo] }
files:
  /home/user/: { owner: user }
  /home/user/README:
    owner: user
    text: |
      Three datacenters: dcN is 10.N.0.0/16. In each:

          dcN_router (.0.1) -- dcN_switch (.0.2) -- dcN_server_a (.0.11)
                                                 -- dcN_server_b (.0.12)

      Between them, with the same device name at both ends:

          fibre0      dc1_router 172.31.0.1   dc2_router 172.31.0.2   10G
          backup1     dc1_router 172.31.1.1   dc2_switch 172.31.1.2    1G
          backup2     dc1_switch 172.31.2.1   dc2_router 172.31.2.2    1G
          wan13       dc1_router 172.31.13.1  dc3_router 172.31.13.2   1G
          wan23       dc2_router 172.31.23.1  dc3_router 172.31.23.2   1G
          oob_tunnel  dc1_router 172.31.99.1  dc2_router 172.31.99.2  10M
                      (kept down on dc1_router)

      Routes are static, and each direction has its own. The far end of a
      link answers its neighbour with no route: ssh -J HOST ADDRESS.

          Log in   ssh HOST, or console HOST when the network is gone
          Look     ping, traceroute, mtr -r, ip route, ip -s link, ethtool
          Change   ip route replace, ip link set, tc qdisc

      Customers call the api in dc1 or dc2. It needs all of:

          auth      dcN_server_b, with its own Redis     redis-cli
          HDFS      namenode on dc2_server_b; datanodes  hdfs --help
                    on dcN_server_b and dc2_server_a
          ledger    PostgreSQL on dc1_ and dc2_server_a  patronictl --help
                    dc3_server_a only votes              ledger-reconcile --help
                                                         psql -h HOST -U app ledger

          Logs      /var/log/api, /var/log/auth, and journalctl -u patroni,
                    -u namenode or -u datanode
          Settings  /etc/ledger, /etc/hadoop/conf, /etc/patroni

      Only one copy of the ledger may take writes. A write that it has
      acknowledged is a customer's money.
