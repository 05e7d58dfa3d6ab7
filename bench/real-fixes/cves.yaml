# CVEs of JavaScript packages. The commits, the places (`at`) and the CWEs are those of the OpenSSF CVE Benchmark
# (github.com/ossf-cve-benchmark/ossf-cve-benchmark, MIT licence, copyright GitHub, Inc.), whose authors labelled them.
# `kind` is drawn from a record's CWEs and explanation, and CWE-330 is added to its child 338.
# `missed` and `why` are model-labelled. See fixes.yaml for the keys.

- repository: 3rd-Eden/useragent
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16030
      before: "50be8cbd7e3b9cbfeaab041de726b5438d07672e"
      fix: "b18cf7c2a13c994ea8d6d0d132feef4eb8193c36"
      kind: redos
      at:
        - lib/regexps.js:887
- repository: actions/http-client
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-11021
      before: "cde0b32926ae7938c148121d11271f4cb1f5a57f"
      fix: "f6aae3dda4f4c9dc0b49737b36007330f78fd53a"
      kind: other
      cwes: [200]
      at:
        - index.ts:482
- repository: adaltas/node-csv-parse
  language: javascript
  half: read
  cases:
    - id: CVE-2019-17592
      before: "76d96e16b166f745bcb137f0535724f4d3584f1c"
      fix: "b9d35940c6815cdf1dfd6b21857a1f6d0fd51e4a"
      kind: redos
      at:
        - lib/index.js:760
- repository: aheckmann/mpath
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-16490
      before: "77204d7e5b0adb2100e862069a3c20d073df8f06"
      fix: "7e2977feb38cf3ce20c1e98b0850909e5f34e6c4"
      kind: prototype-pollution
      at:
        - lib/index.js:272
- repository: alanshaw/markdown-pdf
  language: javascript
  half: read
  cases:
    - id: CVE-2018-3770
      before: "118c5c558b06d6bc950e92a01881417d996aecc6"
      fix: "5a3d30d1b1ea26702be671e6cbce2dc093e8604f"
      kind: code-injection
      at:
        - index.js:57
      missed: [no-rule]
      why: An option that lets HTML through a Markdown renderer is on by default
- repository: alexindigo/deeply
  language: javascript
  half: read
  cases:
    - id: CVE-2019-10750
      before: "d9f59eec37b75ce52038b3fcfb0fd86d4989c0c1"
      fix: "6eccb2f03ec8d3eefc6805053c4cc2a36aab1505"
      kind: prototype-pollution
      at:
        - lib/reduce_object.js:19
- repository: angular/angular.js
  language: javascript
  half: read
  cases:
    - id: CVE-2020-7676
      before: "295213df9537666254626ffe3e4a6013122e4802"
      fix: "2df43c07779137d1bddf7f3b282a1287a8634acd"
      kind: xss
      at:
        - src/jqLite.js:218
      missed: [library, weak-check]
      why: A parameter is rewritten by a pattern on its way to innerHTML
- repository: angus-c/just
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-16489
      before: "f5549c99e72a6307ba9846e553db5a9aeef36d86"
      fix: "4ba818b65d89e0bf316aa574322980b4b2bd94bf"
      kind: prototype-pollution
      at:
        - packages/object-extend/index.js:50
- repository: apache/jspwiki
  language: javascript
  half: read
  cases:
    - id: CVE-2019-10090
      before: "447b5a634dfb6adcc7ff28181cb174aaa1920577"
      fix: "139746f7c25b84049437d1d9eed9456446a08bf7"
      kind: xss
      at:
        - jspwiki-war/src/main/scripts/moo-extend/Element.Extend.js:530
      missed: [template]
      why: A text node's value is written back as innerHTML
- repository: Atinux/schema-inspector
  language: javascript
  half: read
  cases:
    - id: CVE-2019-10781
      before: "7f67b2a95f85ecb76d0dc5326d76d082a2b99e1f"
      fix: "345a7b2eed11bb6128421150d65f4f83fdbb737d"
      kind: other
      cwes: [668]
      at:
        - lib/schema-inspector.js:83
      missed: [no-rule]
- repository: auth0/lock
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-20174
      before: "ecd249397d611fcfc381e6e00e51c8ecdb37d1ad"
      fix: "6c15e5659c21cd814ea119af5c51b61399598dd5"
      kind: xss
      at:
        - src/ui/input/checkbox_input.jsx:18
    - id: CVE-2020-15119
      before: "195b5d20ba57060252318fa82135c9fc11a41d9c"
      fix: "3711fb5b42afd40073a61a58759251f51e768b1b"
      kind: xss
      at:
        - src/i18n.js:18
- repository: balderdashy/sails-hook-sockets
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-21036
      before: "4f78b7946f7a7ac4c762936d7633298606c1e4a7"
      fix: "0533a4864b1920fd8fbb5287bc0889193c5faf44"
      kind: other
      cwes: [730]
      at:
        - lib/receive-incoming-sails-io-msg.js:250
- repository: bower/bower
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-5484
      before: "4f68fc7daa4d6f0a3dfd0da2afdbb8f0b87558af"
      fix: "45c6bfa86f6e57731b153baca9e0b41a1cc699e3"
      kind: path-traversal
      at:
        - lib/util/extract.js:65
- repository: brianc/node-postgres
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16082
      before: "51a28c226519daaa3a2a3971128355d0440d3819"
      fix: "7008bd9ccfe6a21d66f44a4f536004ca3f40bd71"
      kind: other
      cwes: [116, 20]
      at:
        - lib/result.js:72
      missed: [no-rule]
- repository: broofa/node-mime
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16138
      before: "4a375abebfa3900921217daa270302e01a1c67ae"
      fix: "1df903fdeb9ae7eaa048795b8d580ce2c98f40b0"
      kind: redos
      at:
        - Mime.js:50
- repository: browserslist/browserslist
  language: javascript
  half: read
  cases:
    - id: CVE-2021-23364
      before: "209adf9e0051fa39a2b25354cffd493300f34b02"
      fix: "bd1e9e01c95cad24be706fb11be7d151cd99ed0a"
      kind: redos
      at:
        - index.js:802
        - index.js:827
        - index.js:855
        - index.js:890
        - index.js:921
        - index.js:925
- repository: C2FO/fast-csv
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-26256
      before: "1d18b894236687a5865ea70647010c1697a61d6d"
      fix: "4bbd39f26a8cd7382151ab4f5fb102234b2f829e"
      kind: redos
      at:
        - packages/parse/src/parser/Parser.ts:7
- repository: ckeditor/ckeditor5-link
  language: javascript
  half: read
  cases:
    - id: CVE-2018-11093
      before: "992bd11d68e0e6d37b5cb4be36afabe7b4b3e9eb"
      fix: "8cb782e"
      kind: xss
      at:
        - src/ui/linkactionsview.js:209
      missed: [template, sink]
      why: A view's binding puts a link's address in an href
- repository: codecov/codecov-node
  language: javascript
  half: read
  cases:
    - id: CVE-2020-15123
      before: "5f6cc62d4f83bf3a75c973868259798814cd231e"
      fix: "c0711c656686e902af2cd92d6aecc8074de4d83d"
      kind: command-injection
      at:
        - lib/codecov.js:478
- repository: commenthol/safer-eval
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-10759
      before: "1ff9411b4099e71798cfd822d5b0a536b39f31d5"
      fix: "25fbbe53e46c54d10b4c583b8f5c659933400ccb"
      kind: code-injection
      at:
        - src/browser.js:49
- repository: davideicardi/confinit
  language: javascript
  half: read
  cases:
    - id: CVE-2020-7638
      before: "d6c022c35aaee0794494651a4341fadd2db2b471"
      fix: "a34e06ca5c1c8b047ef112ef188b2fe30d2a1eab"
      kind: prototype-pollution
      at:
        - index.ts:108
- repository: digitalbazaar/forge
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-7720
      before: "30d560c6b522b9a97a67d9101ecf8f860a4ba63a"
      fix: "6a1e3ef74f6eb345bcff1b82184201d1e28b6756"
      kind: prototype-pollution
      at:
        - lib/util.js:2539
- repository: dojo/dijit
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-4051
      before: "d7294be76dd7b251980fe033b1901fa4135f4f4a"
      fix: "462bdcd60d0333315fe69ab4709c894d78f61301"
      kind: xss
      at:
        - _editor/RichText.js:2180
- repository: dojo/dojo
  language: javascript
  half: read
  cases:
    - id: CVE-2020-5258
      before: "35d1141221f9885682c067abae296393e611e968"
      fix: "20a00afb68f5587946dc76fbeaa68c39bda2171d"
      kind: prototype-pollution
      at:
        - request/util.js:61
- repository: dojo/dojox
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-10785
      before: "d6b93d9e76752363a402bef31473ce2d2ae356d7"
      fix: "6eb278356ca7b0ac7e9cba6067fcf077d2e3ad9a"
      kind: other
      cwes: [116, 20]
      at:
        - xmpp/util.js:7
- repository: dollarshaveclub/shave
  language: javascript
  half: read
  cases:
    - id: CVE-2019-12313
      before: "0e0365d5f1b0d175b0c5ccf4abd040884ce0d8aa"
      fix: "1876911e423c00fdda643ef724d956b3d324d5c2"
      kind: xss
      at:
        - src/shave.js:62
      missed: [template]
      why: An element's text is written back as HTML
- repository: dreamerslab/node.extend
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-16491
      before: "91713698d86df0bad356f13ae2e68af7f226bce9"
      fix: "7e6135a5da16a755a28ffa596e14a07bf5e0c95b"
      kind: prototype-pollution
      at:
        - lib/extend.js:61
- repository: erelsgl/limdu
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-4066
      before: "92c045d30de99fd490627d0c4b441d532b0e4a83"
      fix: "03475a6a6bb253de6fad8f7f39cfb3504f11438d"
      kind: command-injection
      at:
        - classifiers/svm/SvmLinear.js:103
- repository: erming/shout
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16043
      before: "890c751bb624cde53dc392b2c851cdcd056033c6"
      fix: "ef041d6612e20369bf49b17b8162c57b4955a1cc"
      kind: xss
      at:
        - client/js/shout.js:318
- repository: expressjs/method-override
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16136
      before: "5a7d6a1f2f16ba4ec2bbab3d67b98b30e1d8a0fe"
      fix: "4c58835a61fdf7a8e070d6f8ecd5379a961d0987"
      kind: redos
      at:
        - index.js:120
- repository: expressjs/morgan
  language: javascript
  half: read
  cases:
    - id: CVE-2019-5413
      before: "eb1968ac69a3d1ad98bacd06b738e9125630c3d3"
      fix: "e329663836809de4be557b200a5b983ab8b4e6c2"
      kind: code-injection
      at:
        - index.js:391
- repository: facebook/create-react-app
  language: javascript
  half: read
  cases:
    - id: CVE-2018-6342
      before: "69c3d4b04c233ba9fb9d16691056bd09076177b1"
      fix: "577a274d8cf829941d848ce10f69d2a4935a9f2a"
      kind: command-injection
      at:
        - packages/react-dev-utils/launchEditor.js:336
- repository: facebookarchive/nuclide
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-6333
      before: "ee8e058c8b90cb008f3ee151c52aec40cad1174a"
      fix: "65f6bbd683404be1bb569b8d1be84b5d4c74a324"
      kind: open-redirect
      at:
        - pkg/nuclide-hhvm/lib/main.js:129
- repository: fastify/fastify
  language: javascript
  half: read
  cases:
    - id: CVE-2020-8192
      before: "854e150c0d78e7c31f4f6eca57908f9da19c379f"
      fix: "74c3157ca90c3ffed9e4434f63c2017471ec970e"
      kind: other
      cwes: [770]
      at:
        - lib/validation.js:37
      missed: [no-rule]
- repository: faye/websocket-extensions-node
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-7662
      before: "4a76c75efb1c5d6a2f60550e9501757458d19533"
      fix: "29496f6838bfadfe5a2f85dff33ed0ba33873237"
      kind: redos
      at:
        - lib/parser.js:5
- repository: felixrieseberg/windows-build-tools
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16003
      before: "3a97ea156d07aaccca101ed8f0a1606eea8dfc2d"
      fix: "9835d33e68f2cb5e4d148e954bb3ed0221d98e90"
      kind: other
      cwes: [829]
      at:
        - src/download.js:38
- repository: gchq/CyberChef
  language: javascript
  half: read
  cases:
    - id: CVE-2019-15532
      before: "38ff7ec89f595dbe5971c3577fa29a142b4b2416"
      fix: "01f0625d6a177f9c5df9281f12a27c814c2d8bcf"
      kind: xss
      at:
        - src/core/operations/TextEncodingBruteForce.mjs:82
      missed: [template, injected]
      why: An operation returns markup that the page shows
- repository: GoogleChrome/rendertron
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-18352
      before: "16ade3208c80c3de8f8e36a05ad8242af1eeb7f4"
      fix: "324ac99732c943d7b16aead2fceaa8b31a458e"
      kind: xss
      at:
        - src/main.js:106
    - id: CVE-2017-18353
      before: "16ade3208c80c3de8f8e36a05ad8242af1eeb7f4"
      fix: "324ac99732c943d7b16aead2fceaa8b31a458eaa"
      kind: xss
      at:
        - src/main.js:130
    - id: CVE-2017-18354
      before: "16ade3208c80c3de8f8e36a05ad8242af1eeb7f4"
      fix: "324ac99732c943d7b16aead2fceaa8b31a458eaa"
      kind: ssrf
      at:
        - src/renderer.js:75
    - id: CVE-2017-18355
      before: "16ade3208c80c3de8f8e36a05ad8242af1eeb7f4"
      fix: "324ac99732c943d7b16aead2fceaa8b31a458eaa"
      kind: other
      cwes: [200]
      at:
        - src/renderer.js:75
- repository: Graylog2/graylog2-server
  language: javascript
  half: read
  cases:
    - id: CVE-2018-14380
      before: "f4a6bf94bc084e58afc730881c1a746408e1f574"
      fix: "52d54c86b8050b554db4146c241167c8d444a1dc"
      kind: xss
      at:
        - graylog2-web-interface/src/components/search/QueryInput.ts:51
      missed: [template, callback]
      why: A suggestion's callback returns markup to a widget
- repository: guardian/html-janitor
  language: javascript
  half: read
  cases:
    - id: CVE-2017-0931
      before: "8c99e653a36a85edd740e756d7371ee47a9aee45"
      fix: "0f60a4243f38b81cede9d5742aeccac2a95d0bcb"
      kind: xss
      at:
        - src/html-janitor.js:43
      missed: [library]
      why: A parameter is assigned to innerHTML
- repository: guybedford/devcert
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-10778
      before: "651bb8ebb97a029be13656c0476d48db85887451"
      fix: "571f4e6d077f7f21c6aed655ae380d85a7a5d3b8"
      kind: command-injection
      at:
        - src/install-authority.ts:112
- repository: handsontable/formula-parser
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-6836
      before: "944136096f44ff4ffd4ba0bcef30970ca4702fce"
      fix: "396b089738d4bf30eb570a4fe6a188affa95cd5e"
      kind: code-injection
      at:
        - src/grammar-parser/grammar-parser.js:226
- repository: hapijs/hoek
  language: javascript
  half: read
  cases:
    - id: CVE-2018-3728
      before: "dfadda70b192adbcdf9a33ccc3caecfeb3dbe528"
      fix: "32ed5c9413321fbc37da5ca81a7cbab693786dee"
      kind: prototype-pollution
      at:
        - lib/index.js:129
- repository: henrytseng/hostr
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16029
      before: "5827ba48fd4a08c26604b97798c57d45fe1cd51e"
      fix: "789a00047459fd80b6f0a9701a1378a47fb73ba8"
      kind: path-traversal
      at:
        - lib/routes/statics.js:31
- repository: highcharts/highcharts
  language: javascript
  half: read
  cases:
    - id: CVE-2018-20801
      before: "9bcb40d7cb6acb7f63345dfe3625378b91cd243a"
      fix: "7c547e1e0f5e4379f94396efd559a566668c0dfa"
      kind: redos
      at:
        - js/parts/SvgRenderer.js:2430
- repository: http-party/node-http-proxy
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16014
      before: "0c71119ee58ee84068120be72308ecb28cb3e532"
      fix: "0e36912906640fdb007e0492b75c3f6a7b580ec6"
      kind: other
      cwes: [730]
      at:
        - lib/node-http-proxy.js:225
      missed: [no-rule]
- repository: ioBroker/ioBroker.admin
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-10765
      before: "9872f452fce58031e8e623d37b7d396386baa9b7"
      fix: "16b2b325ab47896090bc7f54b77b0a97ed74f5cd"
      kind: path-traversal
      at:
        - lib/web.js:363
- repository: ioBroker/ioBroker.js-controller
  language: javascript
  half: read
  cases:
    - id: CVE-2019-10767
      before: "fbdbfbdb766490db65cde0b0ca5dd46221c5a912"
      fix: "f6e292c6750a491a5000d0f851b2fede4f9e2fda"
      kind: path-traversal
      at:
        - lib/objects/objectsInMemFileDB.js:145
      missed: [weak-check]
      why: Taking every .. out of the id is believed; the flows of the file's name are found on other lines
- repository: ipfs/aegir
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-11059
      before: "0554d925af93ed9cc9355202769fa6bc2947943e"
      fix: "e36e1def57b2dc1e4b7a5beba964c5924e87f8d8"
      kind: other
      cwes: [312, 315, 359]
      at:
        - src/config/webpack.config.js:111
- repository: jas-/node-libnmap
  language: javascript
  half: read
  cases:
    - id: CVE-2018-16461
      before: "49b72239b144ab7ffdf673b62e18bfd0760948f6"
      fix: "c235b24b0342e12a5dbf502f89daabe95883b6c8"
      kind: command-injection
      at:
        - lib/classes/tools.js:114
- repository: jfhbrook/node-ecstatic
  language: javascript
  half: read
  cases:
    - id: CVE-2019-10775
      before: "dd29df2cedbde4903909ed206acb62dd29782aa7"
      fix: "72044b89941ada4a5e864d77257b4efb20aef498"
      kind: other
      cwes: [730]
      at:
        - lib/ecstatic.js:396
      missed: [no-rule]
- repository: jgraph/mxgraph
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-13127
      before: "33911ed7e055c17b74d0367f5f1f6c9ee4b4fd44"
      fix: "76e8e2809b622659a9c5ffdc4f19922b7a68cfa3"
      kind: xss
      at:
        - javascript/examples/grapheditor/www/js/Format.js:1047
- repository: jonschlinkert/assign-deep
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-10745
      before: "edab79f1fe37bb8f78f4d7a4fe205c66885acee3"
      fix: "90bf1c551d05940898168d04066bbf15060f50cc"
      kind: prototype-pollution
      at:
        - index.js:22
- repository: jonschlinkert/kind-of
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-20149
      before: "4da96c0047906d22a4d6964a668d3abaca122e50"
      fix: "1df992ce6d5a1292048e5fe9c52c5382f941ee0b"
      kind: other
      cwes: [668, 20]
      at:
        - index.js:69
- repository: jonschlinkert/randomatic
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16028
      before: "833f31a5aac0b8c2ddd3ae23ab41a0145c2974d0"
      fix: "4a526959b3a246ae8e4a82f9c182180907227fe1"
      kind: other
      cwes: [338, 330]
      at:
        - index.js:81
      missed: [no-rule]
      why: Math.random makes strings for callers, and no name shows a secret
- repository: jonschlinkert/remarkable
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16006
      before: "a85cf32cd194d7a12d2155256bd38283e431b26b"
      fix: "6da96c34ca5a3e2ab25ef36a62fe29377bdda9ff"
      kind: xss
      at:
        - lib/parser_inline.js:151
      missed: [no-rule]
      why: A list of forbidden schemes lacks data
    - id: CVE-2019-12043
      before: "4ad13a078a8d9a7712b4992b4ba868db81b6f75a"
      fix: "92d79a99c39a29665f7f4fabc9593f1b30924ca9"
      kind: xss
      at:
        - lib/helpers/parse_link_destination.js:52
      missed: [no-rule]
      why: A link's parser lets control characters through
- repository: jonschlinkert/set-value
  language: javascript
  half: read
  cases:
    - id: CVE-2019-10747
      before: "7bd5011d82e583305a191a9a062abfe177ec29ad"
      fix: "95e9d9923f8a8b4a01da1ea138fcc39ec7b6b15f"
      kind: prototype-pollution
      at:
        - index.js:59
- repository: jshttp/forwarded
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16118
      before: "ad1efeaf2315c1ccd25c1e5bccb21df626c1d12c"
      fix: "d469116eda4931fbe1c0ccb29497b35930bfa328"
      kind: redos
      at:
        - index.js:14
- repository: justmoon/node-extend
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-16492
      before: "a689700740b44846e76f8f1dc4bdf230a2cb5c0d"
      fix: "0e68e71d93507fcc391e398bc84abd0666b28190"
      kind: prototype-pollution
      at:
        - index.js:77
- repository: knockout/knockout
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-14862
      before: "4d63fceb26acc6de6cdae25bbe12bad57ba2c6f6"
      fix: "7e280b2b8a04cc19176b5171263a5c68bda98efb"
      kind: xss
      at:
        - src/utils.js:485
- repository: linxiaowu66/swagger-ui
  language: javascript
  half: unread
  cases:
    - id: CVE-2016-1000229
      before: "14fad2b4c76efe249db515c98432eb609aa77691"
      fix: "be1d6d4dbed60e3efbb15caede756bdbd2269a41"
      kind: xss
      at:
        - src/main/javascript/helpers/handlebars.js:68
- repository: LLK/scratch-svg-renderer
  language: javascript
  half: read
  cases:
    - id: CVE-2020-7750
      before: "16974b462c02b2915db728f75eaf682559c50a0b"
      fix: "21d8f1668f6a8926280f9a9247b062c8ec6957fd"
      kind: xss
      at:
        - src/svg-renderer.js:371
      missed: [library, sink]
      why: A parsed SVG is appended to the document
- repository: LLK/scratch-vm
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-14000
      before: "b67ba75d8b1df4268a9d6727bbc4f32f153c9131"
      fix: "90b9da45f4084958535338d1c4d71a22d6136aab"
      kind: other
      cwes: [79, 116, 601]
      at:
        - src/extension-support/extension-worker.js:20
- repository: mafintosh/tar-fs
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-20835
      before: "7b4ab17e950832cfd3e67421e48898fdb50318fc"
      fix: "06672828e6fa29ac8551b1b6f36c852a9a3c58a2"
      kind: path-traversal
      at:
        - index.js:266
- repository: moscajs/mosca
  language: javascript
  half: read
  cases:
    - id: CVE-2018-11615
      before: "e61f7491519ff69732e91f5afa107cda4c4d271e"
      fix: "21ad292f9ff3d49134afd31ae519755866556dd5"
      kind: other
      cwes: [116, 20]
      at:
        - lib/persistence/mongo.js:270
      missed: [no-rule]
- repository: mpetroff/pannellum
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-16763
      before: "f42e80facb41bb97321a0e2056d9ef5a4779e627"
      fix: "cc2f3d99953de59db908e0c6efd1c2c17f7c6914"
      kind: xss
      at:
        - src/js/pannellum.js:2384
- repository: mqttjs/MQTT.js
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-10910
      before: "800a4ddaaec80f3289b1aa249bf67584588611ff"
      fix: "403ba53b838f2d319a0c0505a045fe00239e9923"
      kind: other
      cwes: [770]
      at:
        - lib/client.js:267
- repository: mycolorway/simditor
  language: javascript
  half: read
  cases:
    - id: CVE-2018-19048
      before: "65d78cbfcb576f8963ba26a991c33d746be5add7"
      fix: "ef01a643cbb7f8163535d6bfb71135f80ec6a6fd"
      kind: xss
      at:
        - lib/simditor.js:2652
      missed: [library]
      why: A parameter is assigned to innerHTML
- repository: NetEase/pomelo
  language: javascript
  half: read
  cases:
    - id: CVE-2019-18954
      before: "c5347270b63efc888ba8260f612e2636412ae557"
      fix: "5b999c56c7244e23e5003878402a3c54ab51ed8c"
      kind: other
      cwes: [754]
      at:
        - lib/common/service/handlerService.js:59
      missed: [no-rule]
- repository: Neztore/save-server
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-15135
      before: "ab7f29a8acb0812b2c65d0683966e4ffd849cb23"
      fix: "05409a72dfb3d41eb497079f40a4b8e1ff8b4a61"
      kind: csrf
      at:
        - server/api/users.js:68
- repository: npm/cli
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-15095
      before: "479e45c03be7b452cbe346e96c750d36597c3eb6"
      fix: "a9857b8f6869451ff058789c4631fadfde5bbcbc"
      kind: other
      cwes: [312, 315, 359]
      at:
        - lib/fetch-package-metadata.js:22
- repository: npm/node-tar
  language: javascript
  half: read
  cases:
    - id: CVE-2018-20834
      before: "58a8d437abccd6dc884541b8bf6554901ec592cc"
      fix: "b0c58433c22f5e7fe8b1c76373f27e3f81dcd4c8"
      kind: path-traversal
      at:
        - lib/unpack.js:403
      missed: [content, sink]
      why: An entry's link target reaches fs.link, called by a computed name
- repository: NUKnightLab/TimelineJS3
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-15092
      before: "d3b01141fb00a64233d9fc089c917864c1cd4712"
      fix: "cd4d0c60ca1eaad164bdf7935ffab2eb7a68459d"
      kind: xss
      at:
        - source/js/media/TL.Media.js:263
- repository: nunnly/m-server
  language: javascript
  half: read
  cases:
    - id: CVE-2018-16484
      before: "e4bf390a3a9180ba2298f3d68bc16d9a69187703"
      fix: "b8613fd1f35b2ba1e3b0cbac254c03f7c9f95232"
      kind: xss
      at:
        - lib/index.js:39
      missed: [stored, sink]
      why: Names from fs.readdir are no input, and a write with no declared type is no sink
    - id: CVE-2018-16485
      before: "3fcc6771fb14e8452ca80364f5900af362df316f"
      fix: "01f13f040d1961ca3146dce7e2db990156e65e9a"
      kind: path-traversal
      at:
        - lib/index.js:11
- repository: pillarjs/resolve-path
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-3732
      before: "7330f714649ae4f10de73837f5c9fcfdc7979697"
      fix: "fe5b8052cafd35fcdafe9210e100e9050b37d2a0"
      kind: path-traversal
      at:
        - index.js:89
- repository: plotly/plotly.js
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-1000006
      before: "16e0fc29690c82282db91f99e651190afa0a9f87"
      fix: "0a1526de6ee872993cabac966ed6fdc67cd052f0"
      kind: xss
      at:
        - src/lib/svg_text_utils.js:270
- repository: pofider/phantom-html-to-pdf
  language: javascript
  half: read
  cases:
    - id: CVE-2020-7763
      before: "c1c4d4df05f3d019e74ed209bae345d2c38d8962"
      fix: "b5d2da2639a49a95e0bdb3bc0c987cb6406b8259"
      kind: path-traversal
      at:
        - lib/conversion.js:14
- repository: probablyup/markdown-to-jsx
  language: javascript
  half: read
  cases:
    - id: CVE-2019-12041
      before: "9570018bac22c759899be839089cc33d3d739af0"
      fix: "dab7b5d7bc82c829920cc74a9f959c7750725b00"
      kind: redos
      at:
        - /index.js:726
      missed: [no-rule]
      why: The record's line holds no pattern, and its fix changes none
- repository: protobufjs/protobuf.js
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-3738
      before: "b912005cae64176a296baa20b1f56de8a10105b1"
      fix: "2ee1028d631a328e152d7e09f2a0e0c5c83dc2aa"
      kind: redos
      at:
        - src/parse.js:27
- repository: psychobunny/nodebb-plugin-blog-comments
  language: javascript
  half: read
  cases:
    - id: CVE-2020-15156
      before: "ed0156594a44c6429743e314e9b5a313fad60730"
      fix: "cf43beedb05131937ef46f365ab0a0c6fa6ac618"
      kind: csrf
      at:
        - library.js:251
      missed: [no-rule]
- repository: request/request
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16026
      before: "85f8235c061f8d0d1697066290a34f43120cb77f"
      fix: "3d31d4526fa4d4e4f59b89cabe194fb671063cdb"
      kind: other
      cwes: [770]
      at:
        - lib/multipart.js:71
      missed: [no-rule]
- repository: restify/node-restify
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16018
      before: "893895137b6a54a21ebf88cabe3f275636ef28d7"
      fix: "24c57cef13dced488ca698db72b851cecd687924"
      kind: xss
      at:
        - lib/server.js:202
- repository: roest01/node-pdf-image
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-3757
      before: "5803471830e0227df33a4b645aefd6521ff441e0"
      fix: "15c13846a966c8513e30aff58471163a872b3b6d"
      kind: command-injection
      at:
        - index.js:116
- repository: salesforce/tough-cookie
  language: javascript
  half: read
  cases:
    - id: CVE-2017-15010
      before: "fcc8abfa3d3cab4f99da38f3f3749b1b186eb5a4"
      fix: "f1ed420a6a92ea7a5418df6e39e676556bc0c71d"
      kind: redos
      at:
        - lib/cookie.js:61
- repository: semantic-release/semantic-release
  language: javascript
  half: unread
  cases:
    - id: CVE-2020-26226
      before: "63fa143023aa3b54e9a9231c7625549ef4d7f17a"
      fix: "ca90b34c4a9333438cc4d69faeb43362bb991e5a"
      kind: other
      cwes: [116]
      at:
        - lib/hide-sensitive.js:16
- repository: senecajs/seneca
  language: javascript
  half: read
  cases:
    - id: CVE-2019-5483
      before: "f505dc6dd375c1837e12ffa359f118a082d114f4"
      fix: "b0565ba52048b83783186876cec23dd3f851e9ff"
      kind: other
      cwes: [312, 315, 359]
      at:
        - lib/print.js:138
      missed: [no-rule]
- repository: simonh1000/angular-http-server
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-3713
      before: "c1b677f493cc97cb63bbda1887d2a9d1b2bd4732"
      fix: "34d4bd0cd0f00c46db30855a8c4aabae27eb0ac8"
      kind: path-traversal
      at:
        - angular-http-server.js:76
- repository: sindresorhus/decamelize
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16023
      before: "18479821851414d91ad3d42d8560adff5969da4b"
      fix: "76d47d8de360afb574da2e34db87430ce11094e0"
      kind: redos
      at:
        - index.js:8
- repository: SLMNBJ/selectize-plugin-a11y
  language: javascript
  half: read
  cases:
    - id: CVE-2019-15482
      before: "0824359781d57f1e629c866584e1c64e03ceae6f"
      fix: "99c14f7644fdfc815625d7b54829e6c2dca31a8b"
      kind: xss
      at:
        - selectize-plugin-a11y.js:28
      missed: [template, sink]
      why: An element's text is built into markup for jQuery's constructor
- repository: socketio/socket.io
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16031
      before: "fe6dd874437ccd13e4753c03d7a98e5382d0b0d5"
      fix: "67b4eb9abdf111dfa9be4176d1709374a2b4ded8"
      kind: other
      cwes: [338, 330]
      at:
        - lib/manager.js:755
- repository: strapi/strapi
  language: javascript
  half: read
  cases:
    - id: CVE-2019-18818
      before: "10e39516b6abbcfd3beed22a14e66b0afab5adf6"
      fix: "e0424d4b880831dd643afff9c6ba475acdbae0be"
      kind: sql-injection
      at:
        - packages/strapi-admin/controllers/Auth.js:253
    - id: CVE-2020-27666
      before: "4d00bc09b8bd7c0938e2d54f480d503560fcb45e"
      fix: "aedac987254f9613b33c29dbd1450fece3b5c882"
      kind: xss
      at:
        - packages/strapi-plugin-content-manager/admin/src/components/PreviewWysiwyg/index.js:20
- repository: swagger-api/swagger-ui
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-17495
      before: "c8ad396301ca55075234009e8384ca968b950aab"
      fix: "5f6ec8ce1d0e06ad20a243e1b79a6e68373ce8f5"
      kind: xss
      at:
        - src/core/components/providers/markdown.jsx:41
- repository: tiaanduplessis/kill-port
  language: javascript
  half: read
  cases:
    - id: CVE-2019-5414
      before: "6963218ea712c60f3c165567abc8441905f28384"
      fix: "52d4e56243557411c558a55c6caffe8675335850"
      kind: command-injection
      at:
        - index.js:17
- repository: tinymce/tinymce
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-1010091
      before: "8b29e00959cf37cbc9642178e686aea688a162ee"
      fix: "aa516c52d4f2104c36af3d640b2adb22e379f9a4"
      kind: xss
      at:
        - src/core/main/ts/api/html/SaxParser.ts:60
- repository: transloadit/uppy
  language: javascript
  half: read
  cases:
    - id: CVE-2020-8135
      before: "4aeef4dac0490ebb1d1fccd5582ba42c6c0fb87d"
      fix: "aa1fa387187d53e2652ba8c9c97fe623bb9d8039"
      kind: open-redirect
      at:
        - packages/@uppy/companion/src/server/helpers/utils.js:73
      missed: [no-rule]
      why: The request on that line is found as SSRF, but the record's CWE is a redirect's
    - id: CVE-2020-8205
      before: "ab88612dff3ce24b001acb3b626516f0e2f7fd0c"
      fix: "740ba1d5b31d946b83c8624d51eedbd9b4e612f0"
      kind: ssrf
      at:
        - packages/@uppy/companion/src/server/controllers/url.js:120
- repository: twbs/bootstrap
  language: javascript
  half: read
  cases:
    - id: CVE-2016-10735
      before: "ba6a6f13691000ffaf22ef8e731513737659447f"
      fix: "bcad4bcb5f5a9ef079b2883a48a698b35261e083"
      kind: xss
      at:
        - js/src/util.js:120
    - id: CVE-2018-14040
      before: "13bf8aeae3db71e28af69782328c22215795c169"
      fix: "2a5ba23ce8f041f3548317acc992ed8a736b609d"
      kind: xss
      at:
        - js/collapse.js:140
    - id: CVE-2018-14041
      before: "149096016f70fd815540d62c0989fd99cdc809e0"
      fix: "cc61edfa8af7b5ec9d4888c59bf94377e499b78b"
      kind: xss
      at:
        - js/src/scrollspy.js:118
    - id: CVE-2018-14042
      before: "13bf8aeae3db71e28af69782328c22215795c169"
      fix: "2a5ba23ce8f041f3548317acc992ed8a736b609d"
      kind: xss
      at:
        - js/tooltip.js:207
    - id: CVE-2018-20676
      before: "13bf8aeae3db71e28af69782328c22215795c169"
      fix: "2a5ba23ce8f041f3548317acc992ed8a736b609d"
      kind: xss
      at:
        - js/tooltip.js:54
    - id: CVE-2018-20677
      before: "13bf8aeae3db71e28af69782328c22215795c169"
      fix: "2a5ba23ce8f041f3548317acc992ed8a736b609d"
      kind: xss
      at:
        - js/affix.js:19
    - id: CVE-2019-8331
      before: "bf2515ae68f1d89e8b795478aec90f8db61159e5"
      fix: "7bc4d2e0bc65151b6f60dccad50c9c8f50252bd6"
      kind: xss
      at:
        - js/src/tooltip.js:433
- repository: ua-parser/uap-core
  language: javascript
  half: read
  cases:
    - id: CVE-2018-20164
      before: "4e97f111af71597d038eff1730fb8d7e4f4e7ae4"
      fix: "bf80eb25f940f2c2a4672681d753a8034839066c"
      kind: redos
      at:
        - regexes.yaml:911
      missed: [no-rule]
      why: The pattern is in a YAML file, and no code of the repository matches it
- repository: verdaccio/verdaccio
  language: javascript
  half: unread
  cases:
    - id: CVE-2019-14772
      before: "0b1b3556d9c043857f9bb789197f6d012876e484"
      fix: "5abf71c5e5b1ad190b9cb489b85d96f5f801342b"
      kind: xss
      at:
        - src/webui/components/Readme/index.js:8
- repository: visionmedia/debug
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16137
      before: "47747f329fe159e94262318b52b87a48f6c0acd4"
      fix: "c38a0166c266a679c8de012d4eaccec3f944e685"
      kind: redos
      at:
        - src/node.js:86
- repository: vvakame/fs-git
  language: javascript
  half: unread
  cases:
    - id: CVE-2017-16087
      before: "50b33e3faec0b08183a699efb9b154c0d1495bee"
      fix: "eb5f70efa5cfbff1ab299fa7daaa5de549243998"
      kind: command-injection
      at:
        - lib/index.ts:38
- repository: vvo/node-whereis
  language: javascript
  half: read
  cases:
    - id: CVE-2018-3772
      before: "b8b642b1163baa37f15ed49b4064dcbdb6e1876c"
      fix: "0f64e3780235004fb6e43bfd153ea3e0e210ee2b"
      kind: command-injection
      at:
        - index.js:4
- repository: zeit/next.js
  language: javascript
  half: read
  cases:
    - id: CVE-2017-16877
      before: "442c611d4956496afc8f32c3bb881f2d37e63960"
      fix: "02fe7cf63f6265d73bdaf8bc50a4f2fb539dcd00"
      kind: path-traversal
      at:
        - server/render.js:218
    - id: CVE-2018-18282
      before: "ae56c7847f32173c0c6954a124fdaa749d44b5dc"
      fix: "e6d79bb88ee47b9f56a84371f65a9eaac75c6fa4"
      kind: code-injection
      at:
        - server/document.js:190
      missed: [template]
      why: A page's path is pasted into an inline script
    - id: CVE-2018-6184
      before: "b5739d53614de76b937435ae1ef7867d40c9dac3"
      fix: "0b6575b47085e4fd86ed657ee66f5136a650acdf"
      kind: path-traversal
      at:
        - server/render.js:230
- repository: ZJONSSON/node-unzipper
  language: javascript
  half: unread
  cases:
    - id: CVE-2018-1002203
      before: "48bd69eaa3cbd30558bd218327ac103d1457e919"
      fix: "2220ddd5b58f6252069a4f99f9475441ad0b50cd"
      kind: path-traversal
      at:
        - lib/extract.js:21
