library: json-objects
language: java
# org.json, json-lib, json-simple, Fastjson and Jakarta JSON, whose classes share their names.
sanitisers:
  - {
      call: "*.{getInt,getLong,getDouble,getBoolean,getInteger,getIntValue,getLongValue,optInt,optLong,optBoolean}",
      clears: all,
    }
summaries:
  - call: JSONObject JSONArray JSONTokener JSONObject.fromObject JSONParser().parse JSON{,Object}.{parse,parseObject,parseArray} Json.createReader
    when: { kind: input }
    passes: all
    from: 0
  - { call: "*.toJSONString JSONObject.quote", passes: nothing }
examples:
  command-injection:
    fires:
      - Runtime.getRuntime().exec("ls " + new JSONObject(value).getString("file"));
    quiet:
      - Runtime.getRuntime().exec("kill " + new JSONObject(value).getInt("id"));
