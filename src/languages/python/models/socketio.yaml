library: socketio
language: python
parameters:
  - { decorated: "flask_socketio.SocketIO().{on,event}", structured: true }
  # The first parameter is the session's id.
  - { decorated: "socketio.{Server,AsyncServer}().{on,event}", position: 1, structured: true }
examples:
  command-injection:
    fires:
      - |-
        --- chat.py
        import os, socketio
        server = socketio.AsyncServer()
        @server.on("tail")
        async def tail(sid, message):
            os.system("tail " + message["name"])
    quiet:
      - |-
        --- chat.py
        import socketio
        server = socketio.AsyncServer()
        @server.on("save")
        async def save(sid, message):
            open("/srv/" + sid, "w").write(message)
