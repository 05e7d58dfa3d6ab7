library: marshmallow
language: python
summaries:
  - { call: "{marshmallow,flask_marshmallow}*().{load,loads}", builtin: schema-fields }
examples:
  command-injection:
    fires:
      - |-
        import os
        from marshmallow import Schema, fields
        class Ping(Schema):
            host = fields.Str()
        os.system("ping " + Ping().load(request.json)["host"])
    quiet:
      - |-
        import os
        from marshmallow import Schema, fields
        class Ping(Schema):
            count = fields.Int()
        os.system(f"ping -c {Ping().load(request.json)['count']}")
