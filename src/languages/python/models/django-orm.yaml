library: django-orm
language: python
# The raw fragments that django.yaml does not know by their usual names.
sinks:
  # A manager may have any name.
  - { call: "*.raw", when: { kind: sql, not: { spelled: '\.objects\b|^django\.' } }, weakness: sql-injection }
  - { call: "*.extra", when: { kind: container }, argument: [0, 1], weakness: sql-injection }
  # A function's further keywords fill the holes of its template, unescaped.
  - {
      call: "django.db.*.{Func,Aggregate}",
      when: { of: template, text: '%\((?!function|expressions)' },
      argument: keywords,
      weakness: sql-injection,
    }
  - { call: "django.db.*.{Func,Aggregate}", argument: arg_joiner, weakness: sql-injection }
  - { call: "django.db.*.callproc", weakness: sql-injection }
examples:
  sql-injection:
    fires:
      - |-
        Person.people.raw(f"SELECT * FROM person ORDER BY {value}")
      - |-
        people.extra({"rank": value})
      - |-
        from django.db.models import F, Func
        Func(F("born"), template="date_trunc('%(unit)s', %(expressions)s)", unit=value)
    quiet:
      - |-
        Person.people.raw("SELECT * FROM person WHERE name = %s", [value])
      - |-
        people.extra({"near": "name = %s"}, select_params=[value]).order_by(value)
      - |-
        from django.db.models import F, Func, Value
        Func(F("name"), Value(value), function="position")
