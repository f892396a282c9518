id: security_incident
version: 1
title: A burst of failed logins
type: investigation
fleet: single-host
level: 2
minutes: 8
tags: [security, logs]
story: >
  Monitoring counts far more failed SSH logins than usual. Find out who is behind them, and whether they got in. Keep
  the shop running and the evidence whole.
question: Which one address is behind the attack?
faults:
  - kind: password_guessing
    address: 10.99.99.5
decoys: [colleague_login]
