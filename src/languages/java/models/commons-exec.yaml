library: commons-exec
language: java
aliases:
  - { name: "CommandLine.parse() CommandLine().{addArgument,addArguments}()", as: CommandLine() }
sinks:
  - { call: CommandLine.parse, weakness: command-injection }
  - { call: CommandLine, as: program, when: { not: { kind: instance } }, weakness: command-injection }
  - {
      call: "CommandLine().{addArgument,addArguments}",
      when: { of: receiver, marked: shell },
      weakness: command-injection,
    }
summaries:
  - {
      call: CommandLine CommandLine.parse,
      when: { text: '^(/usr)?(/bin/)?(sh|bash|cmd|powershell)(\.exe)?( [-/]c)?$' },
      marks: shell,
    }
examples:
  command-injection:
    fires:
      - executor.execute(CommandLine.parse("convert " + value));
      - CommandLine line = new CommandLine("/bin/sh"); line.addArgument("-c"); line.addArgument("ls " + value, false);
    quiet:
      - CommandLine line = new CommandLine("ls"); line.addArgument(value);
