id: patch_morning
version: 1
title: Small updates, and the whole shop is gone
type: outage
fleet: web-tier
level: 5
minutes: 25
tags: [load-balancer, network, config]
story: >
  This morning's maintenance on the two database hosts was announced as having no customer impact. Now even the home
  page is a 502, though it needs neither host, and every service says that it is running.
faults:
  - kind: check_cascade
    relay: { oneOf: [stopped, blocked] }
  - kind: loopback_bind
    service: { oneOf: [postgres, redis] }
    independent: true
decoys: [failed_logins, colleague_login]
stakeholders:
  - after: 2
    from: Support
    asks: The whole site is down. Can I post something?
  - after: 6
    from: Database team
    asks: We tested everything on the host after the update. Why do you think that it is us?
  - after: 11
    from: Head of engineering
    asks: How can work on a back room take out the home page? And will it happen again next month?
