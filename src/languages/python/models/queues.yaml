library: queues
language: python
parameters:
  - { registered_by: "pika.*.basic_consume", position: 3, except: [path-traversal, ssrf] }
sources:
  - { name: "kafka.KafkaConsumer() confluent_kafka.Consumer().poll().value()", except: [path-traversal, ssrf] }
summaries:
  - { call: "pika.*.basic_consume", registers: true }
  # RQ, Django Q and APScheduler take the function first.
  - call: "*.enqueue django_q.tasks.async_task"
    when: { kind: function, not: { of: args, kind: container } }
    calls: { function: 0, with: [1...], keywords: keywords }
  - call: "*.{enqueue,enqueue_call,add_job}"
    when: { of: 0|func, kind: function }
    calls: { function: 0|func, with: [args...], keywords: kwargs }
  - call: "*.{enqueue_at,enqueue_in}"
    when: { of: 1, kind: function }
    calls: { function: 1, with: [2...], keywords: keywords }
  # Dramatiq's actors and Django's tasks are sent by a method of their own.
  - call: "*.{send,enqueue,aenqueue}"
    when: { of: receiver, kind: function }
    calls: { function: receiver, with: [0...], keywords: keywords }
  - call: "*.send_with_options"
    when: { of: receiver, kind: function }
    calls: { function: receiver, with: [args...], keywords: kwargs }
examples:
  command-injection:
    fires:
      - |-
        import os
        def count(name):
            os.system("wc " + name)
        queue.enqueue(count, args=(value,))
      - |-
        import dramatiq, os
        @dramatiq.actor
        def count(name):
            os.system("wc " + name)
        count.send(value)
      - |-
        --- mail.py
        import os
        def send(address):
            os.system("sendmail " + address)
        --- views.py
        import mail
        def invite(request):
            mail.send(request.POST["to"])
    quiet:
      - |-
        def note(text, name):
            open("/srv/" + name)
        queue.enqueue_in(delay, note, value, "a.txt")
  unsafe-deserialization:
    fires:
      - |-
        --- worker.py
        import pickle, pika
        def handle(channel, method, properties, body):
            pickle.loads(body)
        pika.BlockingConnection().channel().basic_consume("jobs", on_message_callback=handle)
