library: fastapi
language: python
aliases:
  - { name: "fastapi.responses", as: starlette.responses }
  - { name: "fastapi.Response", as: starlette.responses.Response }
sources:
  - { name: "request.{receive_text,receive_bytes,iter_text,iter_bytes}()" }
  - { name: "request.{receive_json,iter_json}()", many: true, structured: true }
shared: [request.state]
sinks:
  - { call: starlette.responses.HTMLResponse, when: { test: sends-html }, picks: response-body, weakness: xss }
  - call: "starlette.responses.{Response,StreamingResponse}"
    when: { of: media_type, text: html|svg }
    picks: response-body
    weakness: xss
  - { call: starlette.responses.RedirectResponse, argument: 0|url, weakness: open-redirect }
  - { call: starlette.responses.FileResponse, picks: location, weakness: path-traversal }
summaries:
  - { call: "*.{add_api_route,add_api_websocket_route}", registers: true }
  - { call: fastapi.encoders.jsonable_encoder, returns: 0 }
  - call: >-
      starlette.responses.{JSONResponse,ORJSONResponse,PlainTextResponse}
      {fastapi,starlette}.*().{TemplateResponse,url_path_for} request.url_for
    passes: nothing
examples:
  ssrf:
    fires:
      - |-
        --- api.py
        import httpx
        from fastapi import FastAPI
        from pydantic import BaseModel
        class ImportRequest(BaseModel):
            url: str
        @FastAPI().post("/import")
        def load(request: ImportRequest):
            httpx.get(request.url)
  command-injection:
    fires:
      - |-
        --- api.py
        import os
        from fastapi import FastAPI, Request
        app = FastAPI()
        @app.middleware("http")
        async def tenants(request: Request, call_next):
            request.state.tenant = request.headers["x-tenant"]
            return await call_next(request)
        @app.get("/usage")
        def usage(request: Request):
            os.system("du /srv/" + request.state.tenant)
  sql-injection:
    fires:
      - |-
        --- page.py
        from fastapi import APIRouter
        class Page(BaseModel):
            sort: str = "id"
        @APIRouter().post("/")
        def page(page: Page):
            db.execute(f"SELECT * FROM t ORDER BY {page.sort}")
      - |-
        --- page.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/items")
        async def items(name: str):
            await conn.fetch(f"SELECT * FROM items WHERE name = '{name}'")
    quiet:
      - |-
        --- page.py
        from typing import Literal, Optional
        from fastapi import APIRouter
        class Page(BaseModel):
            size: Optional[int] = 10
            sort: Literal["a", "b"]
        @APIRouter().post("/")
        def page(page: Page):
            db.execute(f"SELECT * FROM t ORDER BY {page.sort} LIMIT {page.size}")
      - |-
        --- page.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/items/{number}")
        def item(number: int):
            db.execute(f"SELECT * FROM items WHERE id = {number}")
  xss:
    fires:
      - |-
        from fastapi.responses import HTMLResponse
        HTMLResponse(f"<p>{value}</p>")
      - |-
        from fastapi import Response
        Response(content=f"<p>{value}</p>", media_type="text/html")
    quiet:
      - |-
        --- page.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/hello")
        def hello(name: str):
            return "Hello " + name
  open-redirect:
    fires:
      - |-
        from fastapi.responses import RedirectResponse
        RedirectResponse(url=value)
  path-traversal:
    fires:
      - |-
        from fastapi.responses import FileResponse
        FileResponse("/srv/" + value)
