library: queues and AWS Lambda
language: go
sources:
  - name: >-
      nats.Msg().Data {amqp,amqp091}.Delivery().Body {amqp,amqp091}.Channel().Consume() pubsub.Message().{Data,Attributes}
      {kafka.Message(),kafka.Reader().ReadMessage(),kafka.NewReader().ReadMessage(),sarama.ConsumerMessage()}.Value
      mqtt.Message().Payload() events.SQSEvent().Records
      events.{APIGatewayProxyRequest,APIGatewayV2HTTPRequest,LambdaFunctionURLRequest}().{Body,Headers,PathParameters,QueryStringParameters}
    many: true
examples:
  command-injection:
    fires:
      - 'bus.Subscribe("jobs", func(message *nats.Msg) { exec.Command("sh", "-c", string(message.Data)) })'
      - |
        var event events.APIGatewayProxyRequest
        exec.Command("sh", "-c", event.QueryStringParameters["job"])
    quiet: ['bus.Subscribe("jobs", func(message *nats.Msg) { exec.Command("logger", string(message.Data)) })']
