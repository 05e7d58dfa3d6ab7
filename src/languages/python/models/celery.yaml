library: celery
language: python
summaries:
  - call: "*.{delay,delay_on_commit,s,si}"
    when: { of: receiver, kind: function }
    calls: { function: receiver, with: [0...], keywords: keywords }
  - call: "*.{apply_async,apply,signature}"
    when: { of: receiver, kind: function }
    calls: { function: receiver, with: [0|args...], keywords: 1|kwargs }
examples:
  command-injection:
    fires:
      - |-
        import os
        from celery import shared_task
        @shared_task(bind=True)
        def count(self, name):
            os.system("wc " + name)
        count.apply_async(args=[value])
      - |-
        import os
        from celery import chain, shared_task
        @shared_task
        def count(name):
            os.system("wc " + name)
        chain(count.si(value))()
    quiet:
      - |-
        from celery import shared_task
        @shared_task(bind=True)
        def note(self, text, name):
            open("/srv/" + name)
        note.delay(value, "a.txt")
