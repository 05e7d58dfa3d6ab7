library: mcp
language: python
parameters:
  - { decorated: "{mcp,fastmcp}*().{tool,resource}", type: "{mcp,fastmcp}*.Context", is: mcp.Context() }
  - { decorated: "{mcp,fastmcp}*().{tool,resource}", origin: model }
  - { decorated: "mcp.*().call_tool", position: 1, origin: model }
examples:
  command-injection:
    fires:
      - |-
        --- server.py
        import os
        from mcp.server.fastmcp import FastMCP
        server = FastMCP("files")
        @server.tool()
        def count(name: str):
            os.system("wc " + name)
    quiet:
      - |-
        --- server.py
        import os
        from mcp.server.fastmcp import FastMCP
        server = FastMCP("files")
        @server.tool()
        def wait(seconds: int):
            os.system(f"sleep {seconds}")
