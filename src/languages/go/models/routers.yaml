library: chi, gorilla, httprouter, go-restful and go-zero
language: go
aliases:
  - { name: httprouter.ParamsFromContext(), as: httprouter.Params() }
  - { name: restful.Request().Request, as: request }
  - { name: restful.Response() response.ResponseWriter, as: response }
  - { name: "{schema,form}.NewDecoder() form.Decoder()", as: schema.Decoder() }
sources:
  - { name: "chi.{URLParam,URLParamFromCtx}() chi.RouteContext().URLParam()" }
  - name: >-
      mux.Vars() httprouter.Params().ByName() pathvar.Vars()
      restful.Request().{PathParameter,PathParameters,QueryParameter,QueryParameters,BodyParameter,HeaderParameter}()
    many: true
summaries:
  - {
      call: "render.{Bind,Decode,DecodeJSON,DecodeXML,DecodeForm} httpx.{Parse,ParseForm,ParseJsonBody,ParsePath}",
      fills: 1,
      reads: request.Body,
    }
  - { call: restful.Request().ReadEntity, fills: 0, reads: request.Body }
  - { call: schema.Decoder().Decode, fills: 0 }
  - { call: "mux.*.{URL,URLPath} securecookie.*.Encode", passes: nothing }
sinks:
  - { call: render.HTML, argument: 2, when: { matches: ^response$, arguments: 3 }, weakness: xss }
  - {
      call: "sessions.Options.{Secure=,HttpOnly=} sessions.*.Options.{Secure=,HttpOnly=}",
      when: { is: [false] },
      weakness: insecure-cookie,
    }
examples:
  path-traversal:
    fires:
      - os.Open("/srv/" + chi.URLParam(r, "*"))
      - os.Open("/srv/" + mux.Vars(r)["name"])
      - os.Open("/srv/" + httprouter.ParamsFromContext(r.Context()).ByName("name"))
      - |
        var form struct{ Name string }
        schema.NewDecoder().Decode(&form, r.PostForm)
        os.Open("/srv/" + form.Name)
    quiet: ['os.Open("/srv/" + filepath.Base(mux.Vars(r)["name"]))']
  insecure-cookie:
    fires: ["store.Options = &sessions.Options{HttpOnly: false}"]
    quiet: ["store.Options = &sessions.Options{HttpOnly: true, Secure: true}"]
  xss:
    fires:
      - render.HTML(w, r, "<p>"+value)
