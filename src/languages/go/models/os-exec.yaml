library: os/exec
language: go
aliases:
  - { name: execabs safeexec, as: exec }
  - { name: "ssh.{Client(),Dial(),NewClient()}.NewSession()", as: ssh.Session() }
sanitisers:
  - { call: "shellescape.{Quote,QuoteCommand} shellquote.Join", clears: [command-injection] }
summaries:
  - { call: exec.LookPath, returns: 0 }
  - { call: "{shlex,shellquote}.Split shellwords.Parse", passes: all }
sinks:
  - { call: exec.Command, argument: [0...], as: program, weakness: command-injection }
  - { call: exec.CommandContext, argument: [1...], as: program, weakness: command-injection }
  - { call: &starts "{syscall,unix}.{Exec,ForkExec} os.StartProcess", as: program, weakness: command-injection }
  - { call: *starts, argument: 1, as: program, weakness: command-injection }
  - { call: "exec.Cmd.{Path=,Args=}", as: program, weakness: command-injection }
  - { call: "ssh.Session().{Run,Start,Output,CombinedOutput}", weakness: command-injection }
  - { call: exec.Command, argument: [0...], as: options, weakness: argument-injection }
  - { call: exec.CommandContext, argument: [1...], as: options, weakness: argument-injection }
examples:
  command-injection:
    fires:
      - exec.Command("sh", "-c", "ping "+value).Run()
      - exec.Command(value).Run()
      - syscall.Exec("/bin/sh", []string{"sh", "-c", value}, nil)
      - |
        var args []string
        args = append(args, "-c", "ping "+value)
        exec.CommandContext(r.Context(), "bash", args...).Run()
      - |
        var session *ssh.Session
        session.Run("tail " + value)
    quiet:
      - exec.Command("ping", "-c", "1", value).Run()
      - exec.Command("sh", "-c", "ping "+shellescape.Quote(value)).Run()
  argument-injection:
    fires:
      - exec.Command("git", "clone", value).Run()
      - |
        args := []string{"log"}
        if short { args = append(args, "--oneline") }
        exec.Command("git", append(args, value)...).Run()
    quiet:
      - exec.Command("git", "clone", "--", value).Run()
      - exec.Command("git", "log", "--author="+value).Run()
      - |
        args := []string{"log"}
        if short { args = append(args, "--oneline") }
        args = append(args, "--")
        exec.Command("git", append(args, value)...).Run()
