library: json
language: python
aliases:
  - { name: "{ujson,orjson,simplejson,rapidjson,json5} flask.json", as: json }
summaries:
  - { call: "msgpack.{unpackb,loads} bson.json_util.loads {toml,tomli,tomlkit}.{loads,load}", parses: true, from: 0 }
examples:
  command-injection:
    fires:
      - |-
        import orjson, os
        os.system("ping " + orjson.loads(request.data)["host"])
    quiet:
      - |-
        import orjson, os
        os.system("sleep %d" % orjson.loads(request.data)["seconds"])
