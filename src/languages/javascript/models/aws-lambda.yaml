library: aws-lambda
language: javascript
sources:
  - name: >-
      {$event,gatewayEvent}.{queryStringParameters,pathParameters}
      gatewayEvent.{headers,multiValueQueryStringParameters}
    many: true
  - { name: gatewayEvent.body }
examples:
  command-injection:
    fires:
      - |-
        --- index.js
        exports.handler = async (event) => require("child_process").execSync("ping " + JSON.parse(event.body).host);
    quiet:
      - |-
        --- index.js
        exports.handler = async (event) => require("child_process").execFileSync("ping", [event.pathParameters.host]);
