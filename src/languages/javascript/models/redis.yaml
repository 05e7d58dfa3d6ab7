# What a command answers is not made from its key.
library: redis
language: javascript
summaries:
  - call: >-
      *.{hget,hGet,hgetall,hGetAll,mget,mGet,hmget,smembers,sMembers,lrange,lRange,zrange,zRange,lpop,lPop,rpop,rPop,incr,ttl}
    when: { not: { test: takes-callback } }
    passes: nothing
sinks:
  - { call: "{redis,ioredis}*.eval", weakness: code-injection }
examples:
  code-injection:
    fires:
      - new (require("ioredis"))().eval("return redis.call('get', '" + value + "')", 0);
  xss:
    quiet:
      - res.send(await cache.hget("pages", value));
