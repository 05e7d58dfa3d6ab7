# amqplib, KafkaJS and MQTT.js: any producer may have written a message.
library: message-brokers
language: javascript
sources:
  - { name: "brokerMessage.content brokerMessage.message.value" }
parameters:
  - { registered_by: "*.consume", position: 0, is: brokerMessage }
  - { function: eachMessage, position: 0, is: brokerMessage }
  - { registered_by: "mqtt*.on", position: 1 }
summaries:
  - { call: "*.consume", when: { spelled: (?i)amqp|channel, of: 1, kind: function }, registers: true }
  - { call: "mqtt*.on", when: { is: [message] }, registers: true }
examples:
  command-injection:
    fires:
      - |-
        --- worker.js
        channel.consume("jobs", (message) => require("child_process").execSync("wc " + JSON.parse(message.content.toString()).file));
      - |-
        --- worker.js
        consumer.run({ eachMessage: ({ message }) => require("child_process").execSync("wc " + message.value.toString()) });
      - |-
        --- worker.js
        require("mqtt").connect(BROKER).on("message", (topic, payload) => require("child_process").execSync("say " + payload));
    quiet:
      - |-
        --- worker.js
        channel.consume("jobs", (message) => require("child_process").execFileSync("wc", [message.content.toString()]));
