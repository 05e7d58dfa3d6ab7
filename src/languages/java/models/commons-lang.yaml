library: commons-lang
language: java
# With Commons Text, to which its escapes have moved.
sinks:
  - { call: "StringSubstitutor.createInterpolator().replace", weakness: code-injection }
sanitisers:
  - { call: StringUtils.substringAfterLast, when: { of: 1, is: [".", /] }, clears: [path-traversal] }
  - call: StringEscapeUtils.{escapeHtml,escapeHtml3,escapeHtml4,escapeEcmaScript,escapeJavaScript}
    clears: [xss]
  - { call: "StringEscapeUtils.{escapeXml,escapeXml10,escapeXml11}", clears: [xss, xpath-injection, xxe] }
  - { call: StringEscapeUtils.escapeSql, clears: [sql-injection] }
  - { call: StringEscapeUtils.escapeXSI, clears: [command-injection] }
  - {
      call: "NumberUtils.{toInt,toLong,toDouble,createInteger,createLong} BooleanUtils.toBoolean StringUtils.getDigits",
      clears: all,
    }
checks:
  - {
      call: "StringUtils.{isNumeric,isAlpha,isAlphanumeric} NumberUtils.{isDigits,isNumber,isCreatable,isParsable}",
      tests: all,
    }
  - { call: "StringUtils.{isEmpty,isBlank}", tests: all }
  - { call: EnumUtils.isValidEnum, argument: 1, tests: all }
summaries:
  - { call: StringUtils.contains ArrayUtils.contains, as_method: contains }
  - { call: "StringUtils.{startsWith,startsWithIgnoreCase}", as_method: startsWith }
  - { call: "StringUtils.{equals,equalsIgnoreCase} Objects.equals", as_method: equals }
  - { call: StringUtils.replace, as_method: replace }
  - {
      call: "StringUtils.{defaultString,defaultIfBlank,defaultIfEmpty,firstNonBlank} ObjectUtils.{defaultIfNull,firstNonNull}",
      builtin: either,
    }
  - { call: Validate.isTrue, builtin: asserts }
  - { call: "Validate.{notNull,notBlank,notEmpty}", returns: 0 }
  - call: >-
      StringUtils.{trim,trimToEmpty,trimToNull,strip,stripToEmpty,stripStart,stripEnd,chomp,normalizeSpace,deleteWhitespace}
      StringUtils.{lowerCase,upperCase,capitalize,uncapitalize,abbreviate,left,right,leftPad,rightPad,remove,removeStart,removeEnd}
      StringUtils.{appendIfMissing,prependIfMissing}
    passes: all
    from: 0
  - call: StringUtils.{split,substring,substringBefore,substringAfter,substringBeforeLast,substringAfterLast,substringBetween}
    passes: part
    from: 0
  - { call: "StringUtils.{join,joinWith} ArrayUtils.{add,addAll}", passes: all }
  - {
      call: "StringEscapeUtils.{unescapeHtml,unescapeHtml4,unescapeXml,unescapeJava,unescapeEcmaScript}",
      decodes: true,
    }
  - { call: "RandomStringUtils.insecure().{next,nextAlphabetic,nextAlphanumeric,nextNumeric}", produces: random }
  - { call: "EnumUtils.{getEnum,getEnumIgnoreCase} DateUtils.parseDate", passes: nothing }
examples:
  xss:
    fires:
      - if (StringUtils.isNotBlank(value)) response.getWriter().print(StringUtils.defaultIfBlank(value, "none"));
      - response.getWriter().print(StringEscapeUtils.unescapeHtml4(StringEscapeUtils.escapeHtml4(value)));
    quiet:
      - response.getWriter().print(StringEscapeUtils.escapeHtml4(value));
      - if (StringUtils.isNumeric(value)) response.getWriter().print(value);
      - if (StringUtils.equals(value, "all")) response.getWriter().print(value);
  command-injection:
    fires:
      - Runtime.getRuntime().exec("ls " + StringEscapeUtils.escapeHtml4(value));
  code-injection:
    fires:
      - StringSubstitutor.createInterpolator().replace(value);
