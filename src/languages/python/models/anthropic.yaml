library: anthropic
language: python
sources:
  - name: >-
      anthropic.*.messages.create().content anthropic.*.messages.stream().text_stream $*client.messages.create().content
    origin: model
examples:
  sql-injection:
    fires:
      - |-
        import anthropic
        answer = anthropic.Anthropic().messages.create(model=MODEL, messages=messages)
        cursor.execute(answer.content[0].text)
    quiet:
      - |-
        import anthropic
        answer = anthropic.Anthropic().messages.create(model=MODEL, messages=messages)
        cursor.execute("INSERT INTO answers VALUES (?)", [answer.content[0].text])
