library: langchain
language: python
sources:
  - name: >-
      langchain*.Chat*().{invoke,ainvoke,predict,stream,astream}()
      langchain*.{init_chat_model,OpenAI,Ollama,OllamaLLM,LLMChain}().{invoke,ainvoke,predict,run}()
      $*llm.{invoke,ainvoke,predict}()
    origin: model
parameters:
  - { decorated: "{langchain,langchain_core}.tools.tool langchain.agents.tool", origin: model }
sinks:
  - { call: "langchain*.PythonREPL().run", weakness: code-injection }
  - { call: "langchain*.{WebBaseLoader,RecursiveUrlLoader}", weakness: ssrf }
  - { call: "langchain*.{TextLoader,PyPDFLoader,CSVLoader,DirectoryLoader}", weakness: path-traversal }
  - call: "langchain*.PromptTemplate.from_template"
    when: { of: template_format, is: [jinja2] }
    weakness: template-injection
examples:
  code-injection:
    fires:
      - |-
        from langchain_openai import ChatOpenAI
        eval(ChatOpenAI().invoke(prompt).content)
    quiet:
      - |-
        import json
        from langchain_openai import ChatOpenAI
        json.loads(ChatOpenAI().invoke(prompt).content)
  command-injection:
    fires:
      - |-
        --- tools.py
        import os
        from langchain_core.tools import tool
        @tool
        def ping(host: str):
            os.system("ping " + host)
  ssrf:
    fires:
      - |-
        from langchain_community.document_loaders import WebBaseLoader
        WebBaseLoader(value).load()
  path-traversal:
    fires:
      - |-
        from langchain_community.document_loaders import TextLoader
        TextLoader("/srv/" + value).load()
  template-injection:
    fires:
      - |-
        from langchain_core.prompts import PromptTemplate
        PromptTemplate.from_template(value, template_format="jinja2")
