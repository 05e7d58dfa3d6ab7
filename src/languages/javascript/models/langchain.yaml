library: langchain
language: javascript
sources:
  - name: >-
      {@langchain,langchain}/*.{Chat,LLM,Conversation,Agent,RunnableSequence}*.{invoke,call,predict,run}()
      {$model,$llm,$this.model,$this.llm}.invoke().content
    origin: model
sinks:
  - call: >-
      {@langchain,langchain}/*.{Cheerio,Puppeteer,Playwright}WebBaseLoader
      {@langchain,langchain}/*.{RecursiveUrl,Sitemap}Loader
    weakness: ssrf
  - { call: "{@langchain,langchain}/*.{Text,PDF,CSV,JSON,Docx,Directory}Loader", weakness: path-traversal }
summaries:
  - { call: "{@langchain/core/tools,langchain}.tool", registers: true }
examples:
  code-injection:
    fires:
      - |-
        const { ChatOpenAI } = require("@langchain/openai");
        eval((await new ChatOpenAI().invoke(PROMPT)).content);
  ssrf:
    fires:
      - new (require("@langchain/community/document_loaders/web/cheerio").CheerioWebBaseLoader)(value);
    quiet:
      - new (require("@langchain/community/document_loaders/web/cheerio").CheerioWebBaseLoader)("https://example.com/docs/" + value);
  command-injection:
    fires:
      - |-
        --- tools.js
        import { tool } from "@langchain/core/tools";
        import { z } from "zod";
        export default tool(({ host }) => require("child_process").execSync("ping " + host), { schema: z.object({ host: z.string() }) });
  path-traversal:
    fires:
      - |-
        const { TextLoader } = require("langchain/document_loaders/fs/text");
        await new TextLoader("/srv/" + value).load();
