id: ephemeral_ports
version: 1
title: The sale has hit a ceiling
type: outage
fleet: web-tier
level: 4
minutes: 15
tags: [network, kernel, nginx]
story: >
  The spring sale opened a few minutes ago, and many customers get a 502. The servers were load-tested to five times a
  usual morning, and the sale has brought three.
faults:
  - kind: ephemeral_ports
decoys: [colleague_login]
stakeholders:
  - after: 2
    from: Marketing
    asks: The second half of the mail goes out soon. Should I hold it back?
  - after: 7
    from: Head of engineering
    asks: I can approve three more web servers right now. Would that help?
