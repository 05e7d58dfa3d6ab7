library: paramiko
language: python
sinks:
  - { call: "*.exec_command", weakness: command-injection, untraced: built }
  - call: "fabric.Connection().{run,sudo,local} invoke.{run,sudo} asyncssh.connect().{run,create_process}"
    weakness: command-injection
  - call: >-
      paramiko.*.open_sftp().{get,put,open,file,remove,listdir} paramiko.SFTPClient*.{get,put,open,file,remove,listdir}
    argument: [0|remotepath, 1|localpath]
    weakness: path-traversal
examples:
  command-injection:
    fires:
      - |-
        import paramiko
        paramiko.SSHClient().exec_command("systemctl restart " + value)
    quiet:
      - |-
        import paramiko, shlex
        paramiko.SSHClient().exec_command("systemctl restart " + shlex.quote(value))
  path-traversal:
    fires:
      - |-
        import paramiko
        paramiko.SSHClient().open_sftp().get("/var/log/" + value, "/tmp/log")
