library: openai
language: javascript
sources:
  - name: >-
      *.completions.{create,parse}().choices *.responses.{create,parse}().{output,output_text,output_parsed}
      *.createChatCompletion().data.choices
    origin: model
examples:
  code-injection:
    fires:
      - |-
        const answer = await openai.chat.completions.create({ messages });
        eval(answer.choices[0].message.content);
    quiet:
      - |-
        const answer = await openai.chat.completions.create({ messages });
        res.send(`<p>${answer.usage.total_tokens}</p>`);
