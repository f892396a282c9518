id: cascade_billing_desync_to_config_poisoned
version: 1
title: Invoices fail, and a release is waiting
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [data, config]
story: >
  Nobody can open an invoice. Changes are frozen during the incident, and one team is keen for it to end.
faults:
  - kind: billing_desync
  - { kind: config_poisoned, when: { healthy: billing } }
