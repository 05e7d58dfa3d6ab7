library: deno
language: javascript
sinks:
  - call: "Deno.{readFile,readTextFile,writeFile,writeTextFile,remove,open,readDir,mkdir}{,Sync}"
    weakness: path-traversal
  - { call: Deno.Command, argument: [0, args...], as: program, weakness: command-injection }
  - { call: Deno.Command, argument: [0, args...], as: options, weakness: argument-injection }
summaries:
  - { call: Deno.serve, registers: true }
examples:
  command-injection:
    fires:
      - |-
        new Deno.Command("sh", { args: ["-c", "echo " + value] });
    quiet:
      - |-
        new Deno.Command("echo", { args: [value] });
  path-traversal:
    fires:
      - await Deno.readTextFile("/srv/" + value);
  argument-injection:
    fires:
      - |-
        new Deno.Command("git", { args: ["log", value] });
