id: moving_day
version: 1
title: The move that went to plan
type: outage
fleet: web-tier
level: 4
minutes: 20
tags: [dns, network, firewall]
story: >
  This morning the database got its permanent address, and its host was locked down to match. Each step was checked,
  and the change has been closed as a success. Now most orders fail, and those who did the work are on a train.
faults:
  - kind: dns_cached
    service: postgres
  - kind: firewall_drop
    service: postgres
    mistake: { oneOf: [narrowed, blocklist] }
    independent: true
decoys: [colleague_login, slow_interrupt]
stakeholders:
  - after: 2
    from: Support
    asks: Are the orders that failed charged? What do we tell people?
  - after: 6
    from: Security
    asks: Whatever you do, the database must not be open to the world again. What have you found?
  - after: 12
    from: Head of engineering
    asks: Do we have to undo the whole move, or can you go forward?
