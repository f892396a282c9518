id: clock_skew
version: 1
title: Customers keep being signed out
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [time, auth]
story: >
  Support has a dozen customers who were asked to sign in again in the middle of an order. A second try often works.
  The sign-in provider says that all is well on its side, and every server is green.
faults:
  - kind: clock_skew
    host: { oneOf: [web-1, web-2, web-3] }
    sync: { oneOf: [disabled, unheard] }
    clock: { oneOf: [behind, ahead] }
decoys: [failed_logins]
