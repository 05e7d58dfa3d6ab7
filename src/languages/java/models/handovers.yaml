# What is left in an event, a queue or a thread's variable, for other code to take.
library: handovers
language: java
summaries:
  - call: "*.{publishEvent,multicastEvent} {,Async}EventBus().post Event().{fire,fireAsync}"
    when: { kind: instance }
    saves: { in: event, under: 0, value: 0 }
  - call: "*.{put,offer,add}"
    when: &queue { of: receiver, matches: '(Blocking|Concurrent\w{0,10})(Queue|Deque)\(\)$|^Queue\(\)$' }
    saves: { in: request, under: receiver, value: 0 }
  - { call: "*.{take,poll,remove,peek}", when: *queue, loads: { in: request, under: receiver } }
  - { call: "{,Inheritable}ThreadLocal().set", saves: { in: request, under: receiver, value: 0 } }
  - { call: "{,Inheritable}ThreadLocal().get", loads: { in: request, under: receiver } }
examples:
  command-injection:
    fires:
      - |
        --- Jobs.java
        class Jobs {
          private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>();
          @PostMapping("/") void add(@RequestParam String name) { waiting.put(name); }
          void work() { Runtime.getRuntime().exec("wc " + waiting.take()); }
        }
    quiet:
      - |
        --- Jobs.java
        class Jobs {
          private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>();
          private final BlockingQueue<String> names = new LinkedBlockingQueue<>();
          @PostMapping("/") void add(@RequestParam String name) { names.put(name); waiting.put("report.txt"); }
          void work() { Runtime.getRuntime().exec("wc " + waiting.take()); }
        }
