library: channels
language: python
sources:
  - { name: "channels.*Consumer().scope.{query_string,headers,cookies}" }
parameters:
  - { extends: "channels.*.{WebsocketConsumer,AsyncWebsocketConsumer}", function: receive }
  - extends: "channels.*.{JsonWebsocketConsumer,AsyncJsonWebsocketConsumer}"
    function: receive_json
    position: 0
    structured: true
examples:
  command-injection:
    fires:
      - |-
        --- consumers.py
        import json, os
        from channels.generic.websocket import AsyncWebsocketConsumer
        class Logs(AsyncWebsocketConsumer):
            async def receive(self, text_data=None):
                os.system("tail " + json.loads(text_data)["name"])
    quiet:
      - |-
        --- consumers.py
        from channels.generic.websocket import AsyncWebsocketConsumer
        class Logs(AsyncWebsocketConsumer):
            async def log_rotated(self, event):
                open(event["path"])
