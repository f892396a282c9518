# The shop's software and its operators' tools. Each service's settings and data are in the images beside this one.
users:
  - { name: shop, uid: 998, home: /opt/shop, comment: Shop services }
  - { name: user, uid: 1000, home: /home/user, shell: /bin/bash, comment: On-call engineer, groups: [adm, sudo, shop] }
  - { name: deploy, uid: 1001, home: /home/deploy, shell: /bin/bash, comment: Release pipeline, groups: [shop] }
forEach:
  - names:
      [
        payment,
        auth,
        worker,
        frontend,
        cache,
        notification,
        search,
        gateway,
        scheduler,
        storage,
        metrics_collector,
        email,
        billing,
        config,
        dns,
        loadbalancer,
      ]
    files:
      /opt/shop/bin/{name}: { program: "shop-{name}", size: 24M, daysOld: 6 }
      /var/log/{name}/: { owner: shop }
      /etc/systemd/system/multi-user.target.wants/{name}.service: { link: "/etc/systemd/system/{name}.service" }
      /etc/systemd/system/{name}.service:
        text: |
          [Unit]
          Description=Shop {name} service
          After=network.target

          [Service]
          Type=notify
          User=shop
          ExecStart=/opt/shop/bin/{name} --config /etc/shop/{name}.conf
          ExecReload=/bin/kill -HUP $MAINPID

          [Install]
          WantedBy=multi-user.target
  - names: [queue, queue-dead, scheduler, loadbalancer]
    files:
      /data/{name}/: { owner: shop, mode: "2775", daysOld: 0 }
files:
  /data/app.db: { owner: shop, mode: "664", size: 2310M, daysOld: 0 }
  /data/queue.state: { owner: shop, mode: "664", text: "paused = false\ndrain_rate = 0\ndrain_left = 0\n" }
  /etc/systemd/system/worker.service.d/memory.conf: { text: "[Service]\nMemoryMax=2060M\n" }
  /home/deploy/: { owner: deploy }
  /home/user/: { owner: user }
  /home/user/README:
    owner: user
    text: |
      shop-1 runs all sixteen services. Customers come in at loadbalancer.

        loadbalancer -> gateway, dns, auth (to log in), and one of:
          frontend      -> gateway, auth, cache, the database
          search        -> config, storage
          payment       -> gateway, auth, the database, the job queue
          billing       -> auth, payment
          notification  -> worker, payment, email -> hosts mail-1, mail-2
          worker        -> the job queue, scheduler, payment
          storage

      loadbalancer asks dns where its backends are (GET /resolve?name=NAME).
      dig, curl and ssh ask the host's own resolver, which is another server.

      status                     every service's /healthz, with its port
      curl localhost:PORT/       a service's routes, with those for operators
      config SERVICE [KEY=VALUE] show or change /etc/shop/SERVICE.conf
      queue --help               the job queue, in /data/queue
      restart_service SERVICE    drops the requests that it is serving
      ssh HOST, console HOST     log in, with the network or without it

      Logs      /var/log/SERVICE/error.log and access.log
      Database  sqlite3 /data/app.db
      Data      /data/SERVICE
  /usr/local/bin/restart_service:
    mode: "755"
    text: |
      #!/bin/bash
      [ $# -gt 0 ] || { echo "usage: restart_service SERVICE..." >&2; exit 2; }
      sudo systemctl restart "$@" && echo "restarted $*"
  /usr/local/bin/drain:
    mode: "755"
    text: |
      #!/bin/bash
      exec queue drain "$@"
  "/usr/local/bin/diagnose:":
    mode: "755"
    text: |
      #!/bin/bash
      # Puts a theory on the timeline. "incident diagnose" gives the diagnosis that counts.
      incident note "Diagnosis: $*"
  "/usr/local/bin/diagnosis:": { link: "diagnose:" }
  "/usr/local/bin/fix:":
    mode: "755"
    text: |
      #!/bin/bash
      # Acts on the words restart, drain and resume, as in "fix: restart payment and drain the queue".
      words=" ${*,,} "
      [[ $words =~ restart|drain|resume ]] || { echo "fix: say restart SERVICE, drain or resume" >&2; exit 2; }
      if [[ $words == *restart* ]]; then
        named=()
        for word in ${words//[,.;]/ }; do [ -f "/etc/shop/$word.conf" ] && named+=("$word"); done
        restart_service "${named[@]}" || exit
      fi
      if [[ $words == *drain* ]]; then queue drain || exit; fi
      if [[ $words == *resume* ]]; then queue resume; fi
  /etc/profile.d/shop.sh:
    text: |
      # "kill payment" kills that service. Anything else is bash's own kill.
      kill() {
        if [ $# = 1 ] && [ -f "/etc/shop/$1.conf" ]; then sudo systemctl kill "$1"; else builtin kill "$@"; fi
      }
