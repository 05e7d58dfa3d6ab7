# What is left in a queue, a context variable or a decorator's table, for other code to take.
library: handovers
language: python
summaries:
  - call: "*.{put,put_nowait}"
    when: { of: receiver, matches: 'Queue\(\)$' }
    saves: { in: request, under: receiver, value: 0 }
  - call: "*.{get,get_nowait}"
    when: { of: receiver, matches: 'Queue\(\)$' }
    loads: { in: request, under: receiver }
  - { call: contextvars.ContextVar().set, saves: { in: request, under: receiver, value: 0 } }
  - { call: contextvars.ContextVar().get, loads: { in: request, under: receiver } }
  # A column that refers to another table gives that table's record.
  - { call: "django.db.models.{ForeignKey,OneToOneField}", when: { test: names-class }, builtin: instance-of }
  - { call: "%registry", saves: { in: event, under: 0, value: 1... } }
examples:
  command-injection:
    fires:
      - |-
        --- jobs.py
        import os, queue
        from flask import request
        jobs = queue.Queue()
        def add():
            jobs.put(request.args["name"])
        def work():
            os.system("wc " + jobs.get())
    quiet:
      - |-
        --- jobs.py
        import os, queue
        from flask import request
        jobs = queue.Queue()
        names = queue.Queue()
        def add():
            names.put(request.args["name"])
        def work():
            os.system(jobs.get())
