# With Google's and Ollama's clients.
library: ai-sdk
language: javascript
sources:
  - name: >-
      ai.{generateText,streamText}().{text,toolCalls} *.generateContent().{text,response.text()} ollama*.chat().message
      ollama*.generate().response
    origin: model
examples:
  command-injection:
    fires:
      - |-
        const { text } = await require("ai").generateText({ prompt });
        require("child_process").exec(text);
    quiet:
      - |-
        const { text } = await require("ai").generateText({ prompt });
        res.json({ text });
