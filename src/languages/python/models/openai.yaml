library: openai
language: python
sources:
  # Many clients give their answers this shape, whole or in chunks.
  - { name: "*.choices.0.{message,delta,text} openai.*.responses.create().{output_text,output}", origin: model }
  - { name: "ollama*.chat().message ollama*.generate().response google.*.generate_content().text", origin: model }
parameters:
  - { decorated: "agents.function_tool pydantic_ai.Agent().tool_plain", origin: model }
summaries:
  - { call: "openai.*.{create,parse} litellm.{completion,acompletion}", passes: nothing }
examples:
  code-injection:
    fires:
      - |-
        from openai import OpenAI
        answer = OpenAI().chat.completions.create(model=MODEL, messages=messages)
        exec(answer.choices[0].message.content)
  command-injection:
    fires:
      - |-
        import json, os
        for call in client.chat.completions.create(messages=messages).choices[0].message.tool_calls:
            os.system("grep " + json.loads(call.function.arguments)["word"])
  path-traversal:
    quiet:
      - |-
        from openai import OpenAI
        open("/srv/answers/" + OpenAI().chat.completions.create(messages=messages).id, "w")
