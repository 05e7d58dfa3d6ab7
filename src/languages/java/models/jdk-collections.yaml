library: jdk-collections
language: java
# The engine knows add, put, get and their like. An iterator, a stream, an Optional and a future are all taken for lists.
summaries:
  - call: >-
      ArrayList LinkedList Vector Stack ArrayDeque PriorityQueue HashSet LinkedHashSet TreeSet CopyOnWriteArrayList
      ConcurrentLinkedQueue LinkedBlockingQueue {List,Set}.copyOf Collections.{list,enumeration} Arrays.{copyOf,copyOfRange}
    when: { not: { any: [{ kind: constant }, { kind: function }] } }
    makes: list
  # A capacity or a comparator is no item.
  - {
      call: ArrayList Vector ArrayDeque PriorityQueue HashSet LinkedHashSet TreeSet LinkedBlockingQueue,
      builtin: empty-list,
    }
  - call: >-
      Arrays.{asList,stream} {List,Set,Stream,Optional}.of {Stream,Optional}.ofNullable Collections.{singleton,singletonList}
      Collections.{emptyList,emptySet} Optional.empty AtomicReference CompletableFuture.completedFuture
    makes: items
  - { call: HashMap LinkedHashMap TreeMap Hashtable ConcurrentHashMap Properties Map.copyOf, makes: record }
  - { call: Map.of Collections.singletonMap, builtin: map }
  - call: Collections.{unmodifiable,synchronized}{List,Set,Map,Collection} StreamSupport.stream
    returns: 0
  - { call: Stream.concat, builtin: either }
  - { call: Collections.addAll, fills: 0 }
  - call: "*.{iterator,listIterator,asIterator,spliterator,elements,parallelStream,parallel,sequential,limit,skip,subList,reversed}"
    when: &holds
      any: [{ of: receiver, kind: container }, { of: receiver, kind: input }]
      not: { of: receiver, kind: instance }
    returns: receiver
  - { call: "*.{findFirst,findAny}", when: *holds, returns: receiver }
  - { call: "*.collect", when: { matches: joining, all: [*holds] }, passes: all, from: receiver }
  - { call: "*.collect", when: *holds, returns: receiver }
  - call: >-
      *.{next,previous,nextElement,elementAt,firstElement,lastElement,orElseThrow}
      *.{poll,pollFirst,pollLast,peekFirst,peekLast,removeFirst,removeLast}
    when: *holds
    returns: "receiver.[]"
  - call: "*.{get,getFirst,getLast,peek,take,first,last}"
    when: { arguments: 0, of: receiver, kind: container, not: { of: receiver, kind: instance } }
    returns: "receiver.[]"
  - { call: "*.{orElse,orElseGet}", when: *holds, builtin: element-or }
  - call: "*.{addFirst,addLast,addElement,offer,offerFirst,offerLast,putIfAbsent,setProperty}"
    when: { of: receiver, kind: container, not: { of: receiver, kind: instance } }
    keeps: true
  - { call: AtomicReference().set, keeps: true }
  - { call: Properties().getProperty, when: *holds, builtin: element-or }
  - { call: "*.entrySet", when: *holds, builtin: entries }
  - {
      call: "*.getKey",
      when: { of: receiver.key, kind: given, all: [{ of: receiver, kind: container }] },
      returns: receiver.key,
    }
  - {
      call: "*.getValue",
      when: { of: receiver.value, kind: given, all: [{ of: receiver, kind: container }] },
      returns: receiver.value,
    }
  - { call: "*.forEach", when: { test: takes-entries, all: [*holds] }, builtin: each-entry }
  - { call: "*.flatMap", when: { kind: function, all: [*holds] }, calls: { function: 0, with: ["receiver.[]"] } }
  - { call: "*.{hasNext,hasMoreElements,hasMoreTokens,isPresent}", passes: nothing }
  - call: Thread FutureTask CompletableFuture.{supplyAsync,runAsync} Thread.startVirtualThread *.{submit,schedule,scheduleAtFixedRate}
    when: { test: is-task }
    builtin: task
  - { call: "*.execute", when: { kind: instance, test: is-task }, builtin: task }
  - call: "*.{thenApply,thenApplyAsync,thenAccept,thenAcceptAsync}"
    when: { kind: function }
    calls: { function: 0, with: ["receiver.[]"], maps: true }
  - {
      call: "*.{thenCompose,thenComposeAsync}",
      when: { kind: function },
      calls: { function: 0, with: ["receiver.[]"] },
    }
examples:
  command-injection:
    fires:
      - |
        List<String> line = new ArrayList<>(3);
        line.add("sh"); line.add("-c"); line.add("ls " + value);
        new ProcessBuilder().command(line).start();
      - Runtime.getRuntime().exec("ls " + request.getHeaders("a").nextElement());
      - Runtime.getRuntime().exec("ls " + Collections.list(request.getHeaders("a")).get(0));
      - Runtime.getRuntime().exec("ls " + List.of(value).iterator().next());
      - Deque<String> jobs = new ArrayDeque<>(); jobs.offer(value); Runtime.getRuntime().exec("ls " + jobs.poll());
      - Runtime.getRuntime().exec("ls " + Optional.ofNullable(value).map(String::trim).orElse("."));
      - Runtime.getRuntime().exec("ls " + Optional.of(value).get());
      - Runtime.getRuntime().exec("ls " + Arrays.stream(value.split(",")).map(each -> "a/" + each).collect(Collectors.joining(" ")));
      - Runtime.getRuntime().exec("ls " + Map.of("file", value, "mode", "r").get("file"));
      - |
        for (Map.Entry<String, String[]> each: request.getParameterMap().entrySet()) Runtime.getRuntime().exec("ls " + each.getKey());
      - request.getParameterMap().forEach((name, values) -> Runtime.getRuntime().exec("ls " + values[0]));
      - Stream.of(value).forEach(Runtime.getRuntime()::exec);
      - Function<String, String> line = name -> "ls " + name; Runtime.getRuntime().exec(line.apply(value));
      - pool.submit(() -> Runtime.getRuntime().exec("ls " + value));
      - Runtime.getRuntime().exec(pool.submit(() -> "ls " + value).get());
      - CompletableFuture.supplyAsync(() -> value).thenApply(name -> "ls " + name).thenAccept(line -> Runtime.getRuntime().exec(line));
    quiet:
      - Runtime.getRuntime().exec("ls " + Map.of("file", value, "mode", "r").get("mode"));
      - Runtime.getRuntime().exec("ls " + Map.of("a", "first", "b", "second").get(value));
      - Runtime.getRuntime().exec("kill " + Stream.of(value.split(",")).map(Integer::parseInt).map(String::valueOf).collect(Collectors.joining(" ")));
      - Runtime.getRuntime().exec("ls " + Optional.of(value).filter(name -> name.matches("\\w+")).orElse("."));
      - CompletableFuture.supplyAsync(() -> value).thenApply(name -> "ls").thenAccept(line -> Runtime.getRuntime().exec(line));
