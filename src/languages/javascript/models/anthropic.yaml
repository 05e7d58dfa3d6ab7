library: anthropic
language: javascript
sources:
  - { name: "*.messages.create().content *.messages.stream().finalMessage().content", origin: model }
examples:
  sql-injection:
    fires:
      - |-
        const answer = await anthropic.messages.create({ messages });
        db.query(answer.content[0].text);
    quiet:
      - |-
        const answer = await anthropic.messages.create({ messages });
        db.query("INSERT INTO answers VALUES ($1)", [answer.content[0].text]);
