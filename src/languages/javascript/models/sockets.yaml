# socket.io and ws. `peerSocket` is the server's end of a connection: what a client's end receives is not input.
library: sockets
language: javascript
sources:
  - { name: "peerSocket.handshake.{query,headers}", many: true }
  - { name: peerSocket.handshake.auth, many: true, structured: true }
summaries:
  - call: "{socket.io,ws}.*.on socket.io()*.on {$io,$io.sockets,$io.of(),$wss,$this.io,$this.wss}.on"
    when: { is: [connection, connect] }
    registers: true
  # The library raises these events itself.
  - call: "peerSocket.{on,once}"
    when: { not: { is: [disconnect, disconnecting, error, close, open, ping, pong] } }
    registers: true
examples:
  ssrf:
    fires:
      - |-
        --- server.js
        require("socket.io")(server).on("connection", (socket) => socket.on("load", (url) => fetch(url)));
    quiet:
      - |-
        --- server.js
        require("socket.io")(server).on("connection", (socket) => socket.on("disconnect", (reason) => fetch(reason)));
