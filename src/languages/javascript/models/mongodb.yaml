# With Mongoose.
library: mongodb
language: javascript
sinks:
  - call: >-
      *.{find,findOne,findOneAndUpdate,findOneAndDelete,findOneAndReplace,findOneAndRemove,update,updateOne,updateMany,replaceOne,remove,deleteOne,deleteMany,countDocuments}
    picks: mongo-filter
    weakness: nosql-injection
  - { call: record.$match=, picks: mongo-match, weakness: nosql-injection }
  - { call: record.$where= *.$where, weakness: code-injection }
  - { call: record.$function=, argument: 0.body, weakness: code-injection }
sanitisers:
  - { call: "mongo-sanitize express-mongo-sanitize.sanitize mongoose.sanitizeFilter", clears: [nosql-injection] }
  - { call: "{mongodb,bson,mongoose}*.ObjectId {mongodb,bson}.ObjectID", clears: all }
checks:
  - { call: "*.ObjectId.isValid mongoose.isValidObjectId", tests: [nosql-injection] }
examples:
  nosql-injection:
    fires:
      - |-
        db.collection("users").findOne({ name: req.body.name, password: req.body.password });
      - require("mongoose").model("User").find(req.query);
    quiet:
      - |-
        db.collection("users").findOne({ name: String(req.body.name) });
      - |-
        db.collection("users").findOne({ name: { $eq: value } });
      - |-
        db.collection("users").findOne({ name: req.params.name });
      - |-
        db.collection("users").findOne({ name: require("mongo-sanitize")(value) });
      - |-
        if (typeof value !== "string") return;
        db.collection("users").findOne({ name: value });
      - |-
        --- app.js
        const guard = (run) => (a, b, next) => run(a, b).catch(next);
        const login = guard((req, res) => db.users.findOne({ name: req.body.name }));
        router.post("/login", validate(rules), login);
      - |-
        db.User.findOne({ where: { name: value } });
      - |-
        Answer.findOne({ include: [{ model: User, where: { name: value } }] });
  code-injection:
    fires:
      - |-
        users.find({ $where: `this.name == '${value}'` });
