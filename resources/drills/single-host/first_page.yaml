id: first_page
version: 1
title: Your first page
type: outage
fleet: single-host
level: 1
minutes: 5
tags: [basics, systemd]
story: >
  Welcome to the rota. The shop has just gone dark, and the pager chose you. This drill is guided: it shows one step
  at a time, and nothing you type here can touch a real machine.
faults:
  - kind: service_down
    service: nginx
    how: stopped
guide:
  - say: Start with what monitoring knows. This prints the same facts as the panels.
    command: incident status
    until: status
  - say: Before you dig in, tell people that someone is on it. Silence is what makes an outage feel long.
    command: incident update investigating "The shop is down. I am looking into it."
    until: update
  - say: See the failure for yourself, the way that a customer does.
    command: curl http://localhost/
    until: first-clue
  - say: Nothing is listening on port 80. That port belongs to nginx, so ask systemd how nginx is.
    command: systemctl status nginx
    until: last-clue
  - say: It did not crash; someone stopped it. Start it, and watch the error graph.
    command: sudo systemctl start nginx
    until: recovery
  - say: Customers are back. Now name the component and the cause. "incident diagnose" alone lists the choices.
    command: incident diagnose nginx stopped
    until: diagnosis
  - say: Close the loop with the people you told.
    command: incident update resolved "nginx had been left stopped. The shop is back."
    until: all-clear
  - say: Finish. Brownout tests that your fix holds, and then opens the debrief.
    command: incident resolve
    until: end
