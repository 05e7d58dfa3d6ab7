library: gson
language: java
aliases:
  - { name: "GsonBuilder*.create()", as: Gson() }
sanitisers:
  - { call: "*.{getAsInt,getAsLong,getAsDouble,getAsBoolean}", clears: all }
summaries:
  - { call: "Gson().fromJson JsonParser.{parseString,parseReader} JsonParser().parse", passes: all, from: 0 }
  - { call: "*.toJson", passes: nothing }
examples:
  command-injection:
    fires:
      - Runtime.getRuntime().exec("ls " + new Gson().fromJson(request.getReader(), Job.class).getFile());
    quiet:
      - response.getWriter().print(new Gson().toJson(value));
