library: sockets
language: python
sources:
  - name: >-
      socket.{socket,create_connection}().{recv,recvfrom}() socket.socket().accept().0.recv()
      socketserver.*Handler().rfile socketserver.*Handler().request.recv()
  - { name: "http.server.*Handler().{path,headers,rfile}" }
  - { name: "cgi.FieldStorage()", many: true }
  - { name: "$environ.{QUERY_STRING,PATH_INFO,wsgi.input}" }
parameters:
  - { registered_by: "asyncio.start_server", position: 0 }
  - { registered_by: "websockets.serve websockets.*.serve", position: 0 }
sinks:
  - { call: "socket.create_connection socket.socket().{connect,connect_ex}", argument: "0.0", weakness: ssrf }
  - call: "asyncio.open_connection telnetlib.Telnet ftplib.FTP websockets.connect websocket.create_connection"
    weakness: ssrf
  - { call: "http.server.*Handler().wfile.write", when: { test: serves-html }, weakness: xss }
  - call: "http.server.*Handler().send_header"
    when: { text: "(?i)^location$" }
    argument: 1
    weakness: open-redirect
checks:
  - { call: socket.inet_aton, asserts: all }
  - { call: socket.inet_pton, argument: 1, asserts: all }
summaries:
  - { call: "asyncio.start_server websockets.serve websockets.*.serve", registers: true }
  - { call: "socket.{gethostbyname,getaddrinfo}", passes: nothing }
examples:
  unsafe-deserialization:
    fires:
      - |-
        --- server.py
        import pickle, socket
        def serve():
            connection, _ = socket.socket().accept()
            pickle.loads(connection.recv(4096))
      - |-
        --- server.py
        import asyncio, pickle
        async def client(reader, writer):
            pickle.loads(await reader.read())
        async def main():
            await asyncio.start_server(client, port=9000)
  ssrf:
    fires:
      - |-
        import socket
        socket.create_connection((value, 80))
    quiet:
      - |-
        import socket
        socket.create_connection(("db.example.com", int(value)))
  xss:
    fires:
      - |-
        --- server.py
        from http.server import BaseHTTPRequestHandler
        class Page(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_header("Content-Type", "text/html")
                self.wfile.write(f"<p>{self.path}</p>".encode())
  open-redirect:
    fires:
      - |-
        --- server.py
        from http.server import BaseHTTPRequestHandler
        class Page(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_header("Location", self.path.split("to=")[1])
