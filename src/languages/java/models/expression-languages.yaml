library: expression-languages
language: java
# Groovy, OGNL, MVEL, JEXL, Jakarta EL, BeanShell, Rhino, Jython, GraalVM and Aviator.
aliases:
  - { name: JexlBuilder*.create(), as: JexlEngine() }
  - { name: "ExpressionFactory.newInstance() *.getExpressionFactory()", as: ExpressionFactory() }
sinks:
  - call: >-
      GroovyShell().{evaluate,parse,run} GroovyClassLoader().parseClass Eval.me Ognl.{getValue,setValue,parseExpression}
      MVEL.{eval,evalToString,evalToBoolean,compileExpression} TemplateRuntime.eval JexlEngine().{createExpression,createScript}
      ELProcessor().{eval,getValue} Interpreter().eval PythonInterpreter().{exec,eval} AviatorEvaluator.{execute,compile}
      JXPathContext*.{getValue,iterate,selectNodes}
    weakness: code-injection
  - call: ExpressionFactory().{createValueExpression,createMethodExpression} Context*.{evaluateString,eval}
    argument: 1
    weakness: code-injection
examples:
  code-injection:
    fires:
      - MVEL.eval(value);
      - new JexlBuilder().strict(true).create().createExpression(value);
      - ExpressionFactory.newInstance().createValueExpression(context, "${" + value + "}", Object.class);
    quiet:
      - MVEL.eval("name", value);
