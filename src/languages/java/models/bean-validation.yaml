library: bean-validation
language: java
parameters:
  # An object of the application's own may as well be its settings.
  - {
      extends: ConstraintValidator,
      function: isValid,
      position: 0,
      type: String CharSequence Object List Set Collection Map,
    }
sinks:
  - { call: "*.buildConstraintViolationWithTemplate", weakness: code-injection }
sanitisers:
  - { call: InterpolationHelper.escapeMessageParameter, clears: [code-injection] }
fixes:
  code-injection: A violation's message is a template whose expressions are run. Keep it constant, and pass the value with addExpressionVariable.
examples:
  code-injection:
    fires:
      - |
        --- Code.java
        class Code implements ConstraintValidator<ValidCode, String> {
          public boolean isValid(String code, ConstraintValidatorContext context) {
            context.buildConstraintViolationWithTemplate("Not a code: " + code).addConstraintViolation();
            return false;
          }
        }
      - |
        --- Code.java
        class Code implements ConstraintValidator<ValidCode, String> {
          public boolean isValid(String code, ConstraintValidatorContext context) {
            try { parser.parse(code); } catch (IllegalArgumentException fault) { context.buildConstraintViolationWithTemplate(fault.getMessage()); }
            return false;
          }
        }
    quiet:
      - |
        --- Hosts.java
        class Settings { String file; }
        class Hosts implements ConstraintValidator<ValidHosts, Settings> {
          public boolean isValid(Settings settings, ConstraintValidatorContext context) {
            context.buildConstraintViolationWithTemplate("No file " + settings.file).addConstraintViolation();
            return false;
          }
        }
      - |
        --- Code.java
        class Code implements ConstraintValidator<ValidCode, String> {
          public boolean isValid(String code, ConstraintValidatorContext context) {
            context.buildConstraintViolationWithTemplate("{code.invalid}").addConstraintViolation();
            return code.isEmpty();
          }
        }
