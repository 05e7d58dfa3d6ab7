library: velocity
language: java
sinks:
  - { call: "{Velocity,VelocityEngine()}.evaluate", argument: 3, weakness: template-injection }
examples:
  template-injection:
    fires:
      - Velocity.evaluate(context, writer, "page", value);
    quiet:
      - Velocity.evaluate(context, writer, value, "Hello $name");
