library: subprocess
language: python
sinks:
  - call: >-
      os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell
      asyncio.subprocess.create_subprocess_shell
    weakness: command-injection
    untraced: built
  # Of a list, a shell runs the first item alone.
  - call: "subprocess.{run,call,check_call,check_output,Popen}"
    when: { all: [{ of: shell, is: [true, 1] }, { of: 0|args, kind: container }] }
    argument: 0.0|args.0|0|args
    weakness: command-injection
    untraced: built
  - call: "subprocess.{run,call,check_call,check_output,Popen}"
    when: { of: shell, is: [true, 1], not: { of: 0|args, kind: container } }
    argument: 0|args
    weakness: command-injection
    untraced: built
  - call: "subprocess.{run,call,check_call,check_output,Popen} pty.spawn pexpect.{spawn,run}"
    when: { not: { of: shell, is: [true, 1] } }
    argument: 0|args
    as: program
    weakness: command-injection
  - call: "subprocess.{run,call,check_call,check_output,Popen}"
    when: { not: { of: shell, is: [true, 1] } }
    argument: 0|args
    as: options
    weakness: argument-injection
  - call: "subprocess.{run,call,check_call,check_output,Popen}"
    argument: executable
    as: program
    weakness: command-injection
  - call: "asyncio.create_subprocess_exec os.{execl,execlp,execle,execv,execvp,execve,posix_spawn,startfile}"
    argument: [0...]
    as: program
    weakness: command-injection
  - { call: asyncio.create_subprocess_exec, argument: [0...], as: options, weakness: argument-injection }
sanitisers:
  - { call: "{shlex,pipes}.{quote,join}", clears: [command-injection] }
summaries:
  - { call: "shlex.split subprocess.list2cmdline", passes: all }
examples:
  command-injection:
    fires:
      - |-
        import os
        os.system("ping " + value)
      - |-
        from subprocess import check_output as run
        run(f"ping {value}", shell=True)
      - |-
        import subprocess
        subprocess.run(["sh", "-c", f"echo {value}"])
      - |-
        import subprocess
        subprocess.Popen(value.split())
      - |-
        import html, os
        os.popen("ls " + html.escape(value))
      - |-
        import subprocess
        subprocess.run(["ping " + value], shell=True)
      - |-
        import asyncio
        asyncio.create_subprocess_exec("sh", "-c", "ping " + value)
    quiet:
      - |-
        import subprocess
        subprocess.run(["ping", "-c", "1", value])
      - |-
        import os, shlex
        os.system("ping " + shlex.quote(value))
      - |-
        import os, re
        if not re.fullmatch(r"[a-z0-9.]+", value):
            raise ValueError(value)
        os.system("ping " + value)
      - |-
        import os
        os.system("uptime")
      - |-
        import subprocess
        subprocess.run(['ping "$0"', value], shell=True)
  argument-injection:
    fires:
      - |-
        import subprocess
        subprocess.run(["git", "clone", value, "/srv/checkout"])
      - |-
        import asyncio
        asyncio.create_subprocess_exec("curl", "--silent", value)
    quiet:
      - |-
        import subprocess
        subprocess.run(["git", "clone", "--", value, "/srv/checkout"])
      - |-
        import subprocess
        subprocess.run(["git", "commit", "-m", value])
      - |-
        import subprocess
        subprocess.run(["git", "log", f"--author={value}"])
