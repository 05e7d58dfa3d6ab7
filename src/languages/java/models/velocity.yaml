library: velocity
language: java
sinks:
  - { call: "{Velocity,VelocityEngine()}.evaluate", argument: 3, weakness: template-injection }
  - { call: StringResourceRepository().putStringResource, argument: 1, weakness: template-injection }
  - { call: "{Velocity,VelocityEngine()}.{getTemplate,mergeTemplate}", weakness: path-traversal }
examples:
  template-injection:
    fires:
      - Velocity.evaluate(context, writer, "page", value);
    quiet:
      - Velocity.evaluate(context, writer, value, "Hello $name");
  path-traversal:
    fires:
      - new VelocityEngine().getTemplate("views/" + value);
