library: MongoDB
language: go
aliases:
  - { name: "mongo.{Connect,NewClient}()", as: mongo.Client() }
  - { name: mongo.Client().Database(), as: mongo.Database() }
  - { name: mongo.Database().Collection(), as: mongo.Collection() }
  - { name: "mongo.Collection().{Find,FindOne,Aggregate}() mongo.SingleResult()", as: mongo.Cursor() }
  - { name: primitive.M, as: bson.M }
summaries:
  - { call: "{primitive,bson}.ObjectIDFromHex", builtin: parsed }
  - {
      call: bson.UnmarshalExtJSON,
      when: { test: from-request, not: { of: 2, kind: instance } },
      fills: 2,
      reads: request.Document,
    }
  - { call: "mongo.Collection().{InsertOne,InsertMany}", saves: { in: database, value: 1 } }
  - { call: mongo.Collection().ReplaceOne, saves: { in: database, value: 2 } }
  - { call: mongo.Cursor().Decode, loads: { in: database, under: 0, into: 0 } }
  - { call: mongo.Cursor().All, loads: { in: database, under: 1, into: 1 } }
sinks:
  - call: >-
      mongo.Collection().{Find,FindOne,FindOneAndUpdate,FindOneAndReplace,FindOneAndDelete,CountDocuments,Aggregate}
      mongo.Collection().{UpdateOne,UpdateMany,ReplaceOne,DeleteOne,DeleteMany} mongo.Database().RunCommand
    argument: 1
    weakness: nosql-injection
  - { call: "*.$where= {primitive,bson}.JavaScript", weakness: code-injection }
examples:
  code-injection:
    fires: ['users.Find(r.Context(), bson.M{"$where": "this.name == " + value})']
  nosql-injection:
    fires:
      - |
        var users *mongo.Collection
        var filter bson.M
        json.Unmarshal([]byte(value), &filter)
        users.Find(r.Context(), filter)
    quiet:
      - |
        var users *mongo.Collection
        var login struct{ Name string }
        json.NewDecoder(r.Body).Decode(&login)
        users.FindOne(r.Context(), bson.M{"name": login.Name, "city": value})
      - |
        var users *mongo.Collection
        var login map[string]any
        json.NewDecoder(r.Body).Decode(&login)
        users.FindOne(r.Context(), bson.M{"name": login["name"].(string)})
