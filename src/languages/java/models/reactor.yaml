library: reactor
language: java
# A Mono or a Flux is taken for a list.
summaries:
  - { call: "{Mono,Flux}.{just,justOrEmpty,fromIterable,fromArray}", makes: items }
  - { call: "Mono.{fromCallable,fromSupplier}", calls: { function: 0, maps: true } }
  - {
      call: "*.{subscribeOn,publishOn,switchIfEmpty,collectList}",
      when: { of: receiver, kind: input },
      returns: receiver,
    }
  - { call: "*.{block,blockFirst,blockLast}", when: { of: receiver, kind: input }, returns: "receiver.[]" }
examples:
  command-injection:
    fires:
      - Mono.just(value).publishOn(pool).map(name -> "ls " + name).subscribe(line -> Runtime.getRuntime().exec(line));
    quiet:
      - Mono.just(value).map(Long::parseLong).subscribe(id -> Runtime.getRuntime().exec("kill " + id));
