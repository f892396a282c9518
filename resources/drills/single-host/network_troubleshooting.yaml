id: network_troubleshooting
version: 1
title: The app is up, yet nobody can reach it
type: outage
fleet: single-host
level: 3
minutes: 10
tags: [network, processes]
story: >
  Every page answers 502. The developer on call says that the app is running, that nothing was released, and that it
  must be the firewall.
faults:
  - kind: dead_acceptor
decoys: [failed_logins]
