library: flask-restful
language: python
sources:
  - { name: "request.parse_args()", many: true }
  - name: "flask_{restx,restplus}.{Api,Namespace}().payload flask_{restx,restplus}.Api().namespace().payload"
    many: true
    structured: true
summaries:
  - { call: "flask_{restful,restx,restplus}*.{add_argument,replace_argument}", builtin: declare-argument }
  - { call: "flask_{restful,restx,restplus}*.copy", returns: receiver }
  - { call: "flask_{restful,restx,restplus}*.parse_args", builtin: parsed-arguments }
  - { call: "flask_{restful,restx,restplus,smorest}*.abort", exits: true }
examples:
  command-injection:
    fires:
      - |-
        --- api.py
        import os
        from flask_restx import Namespace, Resource
        api = Namespace("hosts")
        @api.route("/")
        class Hosts(Resource):
            def post(self):
                os.system("ping " + api.payload["host"])
      - |-
        --- api.py
        import os
        from flask_restx import Resource
        @api.route("/<host>")
        class Host(Resource):
            def get(self, host):
                os.system("ping " + host)
    quiet:
      - |-
        --- api.py
        from flask_restx import Resource
        @api.route("/<int:number>")
        class Report(Resource):
            def get(self, number):
                open(f"/srv/{number}.pdf")
