library: peewee
language: python
records:
  - { extends: "peewee.Model playhouse.*.Model" }
sinks:
  - { call: "peewee.SQL", weakness: sql-injection, untraced: sql }
  - { call: "*.raw", when: { test: receiver-is-class }, weakness: sql-injection }
summaries:
  - { call: "*.{create,get_or_create}", when: { test: receiver-is-class }, saves: { in: database, value: keywords } }
  - { call: "*.{select,get_by_id,get_or_none}", when: { test: receiver-is-class }, loads: { in: database } }
examples:
  command-injection:
    fires:
      - |-
        --- hosts.py
        import os, peewee
        class Machine(peewee.Model):
            name = peewee.CharField()
        def add(request):
            Machine.create(name=request.form["name"])
        def ping_all():
            for machine in Machine.select():
                os.system("ping " + machine.name)
  sql-injection:
    fires:
      - |-
        from peewee import SQL
        User.select().order_by(SQL(value))
      - |-
        import peewee
        class User(peewee.Model):
            pass
        User.raw("SELECT * FROM users WHERE name = '%s'" % value)
    quiet:
      - |-
        from peewee import SQL
        User.select().where(SQL("name = %s", [value]))
