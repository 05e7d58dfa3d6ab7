library: spring-core
language: java
aliases:
  - { name: SpelExpressionParser(), as: ExpressionParser() }
  - name: >-
      {Default,FileSystem}ResourceLoader() {PathMatching,}ResourcePatternResolver()
      {,Web,Configurable}ApplicationContext()
    as: ResourceLoader()
parameters:
  - {
      decorated: "KafkaListener KafkaHandler RabbitListener RabbitHandler JmsListener SqsListener StreamListener",
      position: 0,
    }
  - { annotated: Payload DestinationVariable }
sinks:
  - call: ExpressionParser().{parseExpression,parseRaw}
    when: { not: { mentions: SimpleEvaluationContext } }
    weakness: code-injection
  - call: >-
      FileSystemResource FileUrlResource PathResource UrlResource ClassPathResource ResourceUtils.{getFile,getURL}
      ResourceLoader().{getResource,getResources} *.createRelative FileSystemUtils.deleteRecursively
    weakness: path-traversal
  - { call: "FileCopyUtils.{copy,copyToByteArray}", when: { matches: '^File\(\)$' }, weakness: path-traversal }
  - { call: FileCopyUtils.copy, argument: 1, weakness: path-traversal }
  - { call: FileSystemUtils.copyRecursively, argument: all, weakness: path-traversal }
  - { call: SerializationUtils.deserialize, weakness: unsafe-deserialization }
  - {
      call: "{LdapTemplate,LdapOperations}().{search,searchForObject,authenticate}",
      argument: 1,
      weakness: ldap-injection,
    }
  - { call: HardcodedFilter, weakness: ldap-injection }
  - { call: "LdapQueryBuilder.query*.filter", weakness: ldap-injection }
  - { call: "DigestUtils.{md5Digest,md5DigestAsHex}", when: { test: hashes-secret }, weakness: weak-hash }
  - { call: Md4PasswordEncoder LdapShaPasswordEncoder, weakness: weak-hash }
  - { call: MessageDigestPasswordEncoder, when: { test: names-weak-hash }, weakness: weak-hash }
sanitisers:
  - { call: "LdapEncoder.{filterEncode,nameEncode} EqualsFilter LikeFilter", clears: [ldap-injection] }
  - { call: StringUtils.getFilename, clears: [path-traversal] }
  - { call: StringUtils.getFilenameExtension, clears: [path-traversal] }
summaries:
  # It keeps a leading "..", so it is no check by itself.
  - { call: StringUtils.cleanPath, resolves: true }
  - call: >-
      StringUtils.{stripFilenameExtension,trimWhitespace,trimAllWhitespace,commaDelimitedListToStringArray,commaDelimitedListToSet,tokenizeToStringArray}
      StringUtils.{delimitedListToStringArray,collectionToDelimitedString,collectionToCommaDelimitedString,arrayToDelimitedString}
      StreamUtils.{copyToString,copyToByteArray} FileCopyUtils.{copyToString,copyToByteArray}
    passes: all
    from: 0
  - { call: "Assert.{isTrue,state}", builtin: asserts }
  - { call: "Base64Utils.{decode,decodeFromString,decodeFromUrlSafeString}", decodes: true }
  - { call: "DigestUtils.{md5Digest,md5DigestAsHex}", produces: digest }
  - { call: "*PasswordEncoder().encode BCrypt.hashpw *Encryptor().encrypt", passes: nothing }
examples:
  code-injection:
    fires:
      - new SpelExpressionParser().parseExpression(value).getValue();
    quiet:
      - new SpelExpressionParser().parseExpression("#name").getValue(value);
      - new SpelExpressionParser().parseExpression(value).getValue(SimpleEvaluationContext.forReadOnlyDataBinding().build());
  path-traversal:
    fires:
      - FileCopyUtils.copy(bytes, new File("/srv", value));
      - new DefaultResourceLoader().getResource("file:/srv/").createRelative(value);
      - new FileSystemResource("/srv/" + StringUtils.cleanPath(value));
    quiet:
      - new FileSystemResource("/srv/" + StringUtils.getFilename(value));
      - Assert.isTrue(!value.contains(".."), "Not a name"); new FileSystemResource("/srv/" + value);
  command-injection:
    fires:
      - |
        --- Jobs.java
        class Jobs { @KafkaListener(topics = "jobs") void take(String name) { Runtime.getRuntime().exec("report " + name); } }
  ldap-injection:
    fires:
      - new LdapTemplate(source).search("", "(uid=" + value + ")", mapper);
    quiet:
      - new LdapTemplate(source).search("", new EqualsFilter("uid", value).encode(), mapper);
  unsafe-deserialization:
    fires:
      - SerializationUtils.deserialize(Base64.getDecoder().decode(value));
  weak-hash:
    fires:
      - DigestUtils.md5DigestAsHex(password.getBytes());
      - new Md4PasswordEncoder();
      - new MessageDigestPasswordEncoder("MD5");
