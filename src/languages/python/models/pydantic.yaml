library: pydantic
language: python
summaries:
  - call: "*.{model_validate,model_validate_json,parse_obj,parse_raw}"
    when: { test: receiver-is-class }
    builtin: validated-model
  - call: "*.model_dump {pydantic,sqlmodel,ninja}*().dict"
    when: { of: receiver, kind: instance }
    builtin: model-fields
  - { call: "*.model_copy", returns: receiver }
examples:
  sql-injection:
    fires:
      - |-
        from pydantic import BaseModel
        class Page(BaseModel):
            sort: str
        cursor.execute("SELECT * FROM t ORDER BY " + Page.model_validate(request.json).model_dump()["sort"])
    quiet:
      - |-
        from pydantic import BaseModel
        class Page(BaseModel):
            size: int
        cursor.execute(f"SELECT * FROM t LIMIT {Page.model_validate(request.json).size}")
      - |-
        from pydantic import BaseModel
        class Edit(BaseModel):
            name: str
        changes = Edit.model_validate(request.json).model_dump()
        cursor.execute("UPDATE t SET " + ", ".join(f"{key} = ?" for key in changes), list(changes.values()))
