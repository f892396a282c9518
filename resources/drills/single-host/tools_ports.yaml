id: tools_ports
version: 1
title: Following a request
type: outage
fleet: single-host
level: 1
minutes: 10
tags: [basics, nginx, config]
story: >
  Customers get an error page, yet every program is running. This guided lesson teaches `curl`, `ss` and how to change
  a setting safely.
faults:
  - kind: upstream_port
    port: 8008
guide:
  - say: Tell people that you have the page.
    command: incident update investigating "The shop shows an error page. I am looking into it."
    until: update
  - say: "`curl` asks for a page as a browser would, and `-i` shows the status too. localhost is this machine."
    command: curl -i http://localhost/
    until: { shown: Bad Gateway }
  - say: nginx takes each request and passes it on to the app. 502 means that it got no answer there. Its error log names the address that it tried, as "upstream".
    command: tail -n 2 /var/log/nginx/error.log
    until: first-clue
  - say: It tries port 8008. A port is a number at which one program waits for connections. `ss` lists them, with `-l` for listening, `-t` for TCP, `-n` for numbers and `-p` for the program.
    command: sudo ss -ltnp
    until: { shown: '(("app"' }
  - say: Nothing listens on 8008, and the app is on 8080. Go round nginx and ask the app itself. That splits the problem in two.
    command: curl http://localhost:8080/health
    until: { shown: '"status"' }
  - say: The app is well, so the fault is in nginx. Settings live in /etc. `grep -r` searches a whole directory, and `-n` adds line numbers.
    command: grep -rn 8008 /etc/nginx
    until: last-clue
  - say: Copy a file before you change it. `~` is your home directory. A copy left in sites-enabled would be loaded as a second site.
    command: cp -v /etc/nginx/sites-enabled/default ~/site.bak
    until: { shown: "' -> '" }
  - say: "`sed -i 's/old/new/'` replaces text in a file, and `diff` shows exactly what changed. If you prefer an editor, use `sudo nano` on the file, and then run the `diff`."
    command: sudo sed -i 's/:8008/:8080/' /etc/nginx/sites-enabled/default && diff ~/site.bak /etc/nginx/sites-enabled/default
    until: { shown: "127.0.0.1:8080;" }
  - say: The errors go on, because nginx still uses what it read earlier. Have it test the file, and then read it again.
    command: sudo nginx -t && sudo systemctl reload nginx
    until: recovery
  - say: Name the component and the cause.
    command: incident diagnose nginx bad-config
    until: diagnosis
  - say: Tell people that it is over.
    command: incident update resolved "nginx had the wrong port for the app. The shop is back."
    until: all-clear
  - say: Next time, test each hop by itself. To change a setting, copy, edit, compare, test and reload.
    command: incident resolve
    until: end
