id: chain_missing
version: 1
title: It works in my browser
type: outage
fleet: single-host
level: 3
minutes: 10
tags: [tls, nginx]
story: >
  Customers with the mobile app cannot fill a cart or pay, and a partner says that our API is "refusing to talk".
  Support tried it on the website, twice, and closed the ticket.
faults:
  - kind: chain_missing
    bundled: { oneOf: [nothing, root] }
decoys: [colleague_login]
