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
summaries:
  - { call: "mongoose*.model *.collection", when: { kind: constant }, builtin: names-table }
  - { call: "mongoose*.model()", builtin: new-document }
  - { call: "*.save", when: { test: on-table }, saves: { in: database, value: receiver } }
  - { call: "*.{insertOne,insertMany}", saves: { in: database, value: 0 } }
  - call: "*.{updateOne,updateMany,findOneAndUpdate,findByIdAndUpdate,replaceOne}"
    when: { of: 1, kind: container }
    saves: { in: database, value: 1.$set|1 }
  - call: "*.{find,findById}"
    when: { spelled: '[ .](?!Object\.)[A-Z]\w*\.\w+$', not: { test: takes-callback } }
    loads: { in: database }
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
  xss:
    fires:
      - |-
        --- app.js
        const Note = require("mongoose").model("Note", schema);
        app.post("/", async (req, res) => { await new Note({ kind: "note", body: req.body.text }).save(); });
        app.get("/", async (req, res) => { const note = await Note.findById(FIRST).lean(); res.send(`<p>${note.body}</p>`); });
    quiet:
      - |-
        --- app.js
        const Note = require("mongoose").model("Note", schema);
        app.post("/", async (req, res) => { await new Note({ kind: "note", body: req.body.text }).save(); });
        app.get("/", async (req, res) => { const note = await Note.findById(FIRST).lean(); res.send(`<p>${note.kind}</p>`); });
