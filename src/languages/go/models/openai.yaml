library: OpenAI and other language models
language: go
sources:
  - name: >-
      openai.*.{CreateChatCompletion,CreateCompletion,Completions.New,Recv}().Choices openai.*.Responses.New().{Output,OutputText()}
      openai.{ChatCompletionResponse,ChatCompletion}().Choices openai.ToolCall().Function.Arguments
      anthropic.*.Messages.New().Content genai.*.GenerateContent().{Candidates,Text(),FunctionCalls()}
      llms.GenerateFromSinglePrompt() llms.*.GenerateContent().Choices
    origin: model
    many: true
summaries:
  - call: "{openai,anthropic,genai,llms}.*.{CreateChatCompletion,CreateChatCompletionStream,CreateCompletion,CreateEmbeddings,New,GenerateContent}"
    passes: nothing
examples:
  sql-injection:
    fires:
      - |
        answer, _ := openai.NewClient(key).CreateChatCompletion(r.Context(), question)
        db.Query(answer.Choices[0].Message.Content)
    quiet:
      - |
        answer, _ := openai.NewClient(key).CreateChatCompletion(r.Context(), question)
        db.Exec("INSERT INTO answers VALUES (?)", answer.Choices[0].Message.Content)
