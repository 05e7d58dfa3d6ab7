library: hessian
language: java
sinks:
  - { call: "{Hessian,Hessian2,Burlap}Input().readObject", argument: receiver, weakness: unsafe-deserialization }
summaries:
  - { call: "{Hessian,Hessian2,Burlap}Input", passes: all }
examples:
  unsafe-deserialization:
    fires:
      - new Hessian2Input(request.getInputStream()).readObject();
    quiet:
      - new Hessian2Input(request.getInputStream()).readString();
