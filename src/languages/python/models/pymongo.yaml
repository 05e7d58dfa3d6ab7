library: pymongo
language: python
sinks:
  - call: "*.{find,find_one,find_one_and_update,find_one_and_replace,find_one_and_delete,update_one,update_many,replace_one,delete_one,delete_many,count_documents}"
    when: { spelled: '(?i)mongo|motor|collection|(^|[\s$.])db\.' }
    weakness: nosql-injection
  - { call: "record.$where= bson.Code bson.code.Code", weakness: code-injection }
sanitisers:
  - { call: "bson.ObjectId bson.objectid.ObjectId", clears: all }
checks:
  - { call: "{bson,bson.objectid}.ObjectId.is_valid", tests: all }
summaries:
  - { call: "*.{insert_one,insert_many}", saves: { in: database, value: 0|document } }
  - { call: "*.{find,find_one}", when: { spelled: '(?i)mongo|motor|(^|[\s$.])db\.' }, loads: { in: database } }
examples:
  command-injection:
    fires:
      - |-
        --- hosts.py
        import os
        def add(request):
            db.routers.insert_one({"name": request.form["name"]})
        def ping():
            os.system("ping " + db.routers.find_one({"main": True})["name"])
  code-injection:
    fires:
      - |-
        db.users.find({"$where": f"this.name == '{value}'"})
  nosql-injection:
    fires:
      - |-
        db.users.find_one({"name": request.json["name"]})
      - |-
        import json
        collection.find(json.loads(value))
    quiet:
      - |-
        db.users.find_one({"name": value})
      - |-
        db.users.find_one({"name": str(request.json["name"])})
      - |-
        "abc".find(request.json["name"])
