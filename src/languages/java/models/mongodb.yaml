library: mongodb
language: java
aliases:
  - { name: "*.getCollection() DBCollection()", as: MongoCollection() }
sinks:
  - call: >-
      MongoCollection().{find,findOne,count,countDocuments,aggregate,deleteOne,deleteMany,remove,updateOne,updateMany,replaceOne}
      MongoCollection().{findOneAndUpdate,findOneAndDelete,findOneAndReplace} MongoDatabase().runCommand
    weakness: nosql-injection
  - { call: Filters.where, weakness: code-injection }
  - {
      call: "Document BasicDBObject {Document,BasicDBObject}().{append,put}",
      argument: 1,
      when: { is: [$where] },
      weakness: code-injection,
    }
summaries:
  - { call: "{Document,BasicDBObject,BsonDocument}.parse", parses: true, from: 0 }
  - { call: "Filters.{and,or,not}", passes: all }
  - { call: "Filters.{eq,ne,in,regex,gt,gte,lt,lte}", passes: nothing }
examples:
  nosql-injection:
    fires:
      - |
        db.getCollection("users").find(Document.parse("{name: '" + value + "'}"));
    quiet:
      - db.getCollection("users").find(Filters.eq("name", value));
      - db.getCollection("users").find(new Document("name", value));
      - db.getCollection("users").insertOne(Document.parse(value));
  code-injection:
    fires:
      - new BasicDBObject("$where", "this.name == '" + value + "'");
