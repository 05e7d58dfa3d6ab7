library: peewee
language: python
records:
  - { extends: "peewee.Model playhouse.*.Model" }
sinks:
  - { call: "peewee.SQL", weakness: sql-injection, untraced: sql }
  - { call: "*.raw", when: { of: receiver, test: receiver-is-class, kind: given }, weakness: sql-injection }
examples:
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
