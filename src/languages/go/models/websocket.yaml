library: WebSockets
language: go
aliases:
  - { name: "websocket.{Upgrader().Upgrade,Upgrade,Accept}()", as: websocket.Conn() }
sources:
  - { name: "websocket.Conn().{ReadMessage,NextReader,Read,Reader}.second() websocket.message", many: true }
summaries:
  - { call: "websocket.Conn().{ReadMessage,NextReader,Read,Reader}", builtin: each-result }
  - { call: websocket.Conn().ReadJSON, fills: 0, reads: websocket.message }
  - { call: "websocket.{Message,JSON}.Receive", fills: 1, reads: websocket.message }
  - { call: wsjson.Read, fills: 2, reads: websocket.message }
sinks:
  - { call: "websocket.{DefaultDialer,Dialer()}.Dial", weakness: ssrf }
  - { call: "websocket.{DefaultDialer,Dialer()}.DialContext", argument: 1, weakness: ssrf }
  - { call: websocket.Dial, argument: [0, 1], weakness: ssrf }
examples:
  command-injection:
    fires:
      - |
        upgrader := websocket.Upgrader{}
        socket, _ := upgrader.Upgrade(w, r, nil)
        _, message, err := socket.ReadMessage()
        if err != nil { return }
        exec.Command("sh", "-c", string(message))
    quiet:
      - |
        var socket *websocket.Conn
        kind, _, _ := socket.ReadMessage()
        exec.Command("sh", "-c", fmt.Sprint("logger ", kind))
  ssrf:
    fires:
      - websocket.DefaultDialer.Dial(value, nil)
      - |-
        dialer := websocket.Dialer{}
        dialer.DialContext(ctx, value, nil)
      - websocket.Dial(ctx, value, nil)
