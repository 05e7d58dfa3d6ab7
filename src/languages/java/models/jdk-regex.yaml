# A `redos` sink lists the pattern, and then the text that is matched against it.
library: jdk-regex
language: java
sinks:
  - { call: "*.{matcher,split,splitAsStream}", argument: [receiver, 0], weakness: redos }
  - { call: Pattern.matches, argument: [0, 1], weakness: redos }
  - call: "*.{matches,replaceAll,replaceFirst,split}"
    when: { not: { spelled: '^Pattern\.matches ' } }
    argument: [0, receiver]
    weakness: redos
  - { call: "Pattern.matches", when: { kind: input }, weakness: regex-injection }
  - { call: Pattern.compile, when: { not: { of: 1, matches: LITERAL } }, weakness: regex-injection }
  - { call: "String().{matches,replaceAll,replaceFirst,split}", when: { kind: input }, weakness: regex-injection }
sanitisers:
  - { call: Pattern.quote, clears: [regex-injection] }
summaries:
  - { call: Pattern.compile, makes: regex }
  - { call: Matcher.quoteReplacement, passes: all }
  - { call: Pattern.matches, builtin: matches }
  - { call: Matcher().group, passes: part, from: "receiver.[]" }
  - { call: length, when: { of: receiver, kind: input, arguments: 0 }, as_method: len }
examples:
  redos:
    fires:
      - value.matches("(\\w+\\s?)*");
      - Pattern.matches("(\\p{Alpha}+,?)+", value);
      - Pattern words = Pattern.compile("(a|A)+b", Pattern.CASE_INSENSITIVE); words.matcher(value).matches();
      - value.replaceAll("\\s+$", "");
    quiet:
      - value.matches("(\\w++\\s?)*");
      - value.matches("(?>\\w+\\s?)*");
      - Pattern.compile("\\s+$").matcher(value).matches();
      - value.replace("(a+)+$", "");
      - if (value.length() <= 100) value.replaceAll("\\s+$", "");
  regex-injection:
    fires:
      - Pattern.compile(".*" + value + ".*");
      - String title = load(); title.matches(value);
    quiet:
      - Pattern.compile(Pattern.quote(value));
      - Pattern.compile(value, Pattern.LITERAL);
      - encoder.matches(value, hash);
