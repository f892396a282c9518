# What the shop's web application keeps in Redis.
files:
  /var/lib/redis/dump.rdb:
    owner: redis
    mode: "660"
    size: 11M
    daysOld: 0
    text: >
      REDIS0010{"families":[
      {"prefix":"product:","population":1500,"valueBytes":4200,"ttlSeconds":1800,"count":1360},
      {"prefix":"cart:","population":24000,"valueBytes":1300,"ttlSeconds":86400,"count":22380}]}
