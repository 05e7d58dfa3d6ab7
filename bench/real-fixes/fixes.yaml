# Real security fixes. Each was found in its project's log, and its diff was read: the labels are model-labelled. The Java
# fixes, their CVEs and their kinds are from CWE-Bench-Java (github.com/iris-sast/cwe-bench-java, MIT licence, by Ziyang Li
# and others); their places are model-labelled.
#
#   half    fixed before the first run; projects that the rules had been tuned on are in the read half
#   fix     the commit that closes the hole; `before` is its first parent unless it is given
#   at      lines at `before`, and their function, on the flow that the fix cuts. A sink that other flows share is left
#           out, and the call that leads to it is given
#   missed  every obstacle to the standing trial (see CAUSES in cases.mjs), the chief one first, as read from the code and the
#           rules; `why` describes them. They are counted only while the trial misses the case

- repository: gradio-app/gradio
  language: python
  half: read
  cases:
    - fix: "8bdc59735f99635c76ea07f5ee4c6b622ab0d238"
      kind: path-traversal
      hole: The static and file routes join the URL's path to a folder
      at:
        - gradio/networking.py:142 static_resource
        - gradio/networking.py:380 file
        - gradio/networking.py:386 file
    - fix: "cd64130d54e678525774bbb200ef9c7166fa1543"
      kind: path-traversal
      hole: The file route tests an unresolved path for its parent folder
      at:
        - gradio/routes.py:352-366 file
      missed: [weak-check]
      why: The route refuses each segment that begins with a dot, and that is taken to confine the path
    - fix: "1b9d4234d6c25ef250d882c7b90e1f4039ed2d76"
      kind: path-traversal
      hole: The file route's containment test looks for dots only at the start
      at:
        - gradio/routes.py:476-484 file
    - fix: "7ba8c5da45b004edd12c0460be9222f5b5f5f055"
      kind: ssrf
      hole: The file route requests its argument to see whether it is a URL
      at:
        - gradio/routes.py:436 file
    - fix: "37967617bd97615fb6f3b44e7750c0e0be58479a"
      kind: ssrf
      hole: The proxy route fetches any address
      at:
        - gradio/routes.py:155 build_proxy_request
        - gradio/routes.py:314-315 reverse_proxy
    - fix: "48d0e271366595f13b616979e593a0bd287dd98b"
      kind: ssrf
      hole: Image and audio components fetch a value's URL
      at:
        - gradio/image_utils.py:253 extract_svg_content
        - gradio/components/audio.py:356 stream_output
      missed: [injected, callback, field]
      why: A route's payload reaches a component's method through a queue, a table of blocks by id, and a thread helper
    - fix: "97d541f3d5fd05b2587a69ecc94b68fe5d2d7004"
      kind: path-traversal
      hole: The file explorer joins a payload's segments to its root
      at:
        - gradio/components/file_explorer.py:152-157 preprocess
      missed: [injected, callback, library]
      why: A component's preprocess is reached through a table of blocks by id, and returns the path to the application's function
    - fix: "010ee63fe0bce1cac36d0e148d7c9e17b59db5ea"
      kind: open-redirect
      hole: The path of a parsed URL may begin with two slashes
      at:
        - gradio/oauth.py:230 _redirect_to_target
    - fix: "01d334b0b971008e3565adcffcb053ebb99e11f8"
      kind: xss
      hole: Chat messages are rendered from Markdown as raw HTML
      at:
        - js/chatbot/src/ChatBot.svelte:140
      missed: [template]
      why: A Svelte component's raw HTML block is not read
- repository: CTFd/CTFd
  language: python
  half: read
  cases:
    - fix: "488517db67f66072937416d7f2524ca6f2e2193d"
      kind: path-traversal
      hole: A backup's upload entry becomes absolute once its first folder is cut off
      at:
        - CTFd/utils/exports/__init__.py:443-455 import_ctf
      missed: [weak-check]
      why: A name without .. is taken for confined, though it is absolute once its first folder is cut off
    - fix: "c26d0924bf37d565c447ddf48e024728b3b7f4fb"
      kind: xss
      hole: A team's website is a link's target
      at:
        - templates/teams.html:21
      missed: [template, stored]
      why: A Jinja template puts a column in an href
    - fix: "ac83c8a5764b8871bfdaa6ebcf1d9fca12591a55"
      kind: xss
      hole: Team names from the API are appended as HTML
      at:
        - static/js/chalboard.js:152 getsolves
        - static/js/scoreboard.js:17-18 updatescores
      missed: [template, stored]
      why: A reply to $.get is no input; it is formatted by a method added to String, and appended by jQuery
- repository: healthchecks/healthchecks
  language: python
  half: read
  cases:
    - fix: "e85a5eca5be3f9d564beef239785195844776ab9"
      kind: command-injection
      hole: A check's name and tags are pasted into a shell command
      at:
        - hc/integrations/shell/transport.py:20-27 prepare
        - hc/integrations/shell/transport.py:47-48 notify
    - fix: "7252f2f10130bb999c2780408d5ca56325bfb95f"
      kind: open-redirect
      hole: Only the path of the next address is checked
      at:
        - hc/accounts/views.py:103 _redirect_after_login
    - fix: "fb527e4ed8a757050bc9d4541319296577478afb"
      kind: access-control
      hole: Any project's channel can be attached to a check
      at:
        - hc/api/views.py:110-111 _update
      missed: [no-rule]
      why: A record is loaded by a caller's id, without the owner filter
- repository: TandoorRecipes/recipes
  language: python
  half: unread
  cases:
    - fix: "d48fe26a3529cc1ee903ffb2758dfd8f7efaba8c"
      kind: ssrf
      hole: Imports and image addresses are fetched unchecked
      at:
        - cookbook/views/api.py:784 image
        - cookbook/views/api.py:1191 recipe_from_source
        - cookbook/integration/cookbookapp.py:62 get_recipe_from_file
        - cookbook/integration/cookmate.py:67 get_recipe_from_file
        - cookbook/integration/recettetek.py:126 get_recipe_from_file
        - cookbook/integration/recipesage.py:54 get_recipe_from_file
        - cookbook/provider/dropbox.py:107 get_file
    - fix: "fdf22c5e745740db1fec29d6b4bd3df5d340e6ab"
      kind: ssrf
      hole: A checked address may redirect to a private one
      at:
        - cookbook/views/api.py:1711 image
        - cookbook/views/api.py:2460 post
        - cookbook/views/api.py:2471 post
        - cookbook/views/api.py:2480 post
        - cookbook/integration/cookbookapp.py:126 get_recipe_from_file
        - cookbook/integration/cookmate.py:73 get_recipe_from_file
        - cookbook/integration/paprika.py:96 get_recipe_from_file
        - cookbook/integration/plantoeat.py:79 get_recipe_from_file
        - cookbook/integration/recettetek.py:130 get_recipe_from_file
        - cookbook/integration/recipesage.py:60 get_recipe_from_file
    - fix: "e6087d5129cc9d0c24278948872377e66c2a2c20"
      kind: code-injection
      hole: A step's instructions are compiled as a Jinja template
      at:
        - cookbook/helper/template_helper.py:92-93 render_instructions
    - fix: "f7f3524609451ab0b5a4fd760ad0af147d8ed794"
      kind: path-traversal
      hole: The local provider reads, renames and deletes a recipe's path
      at:
        - cookbook/provider/local.py:49 get_file
        - cookbook/provider/local.py:55 rename_file
        - cookbook/provider/local.py:61 delete_file
    - fix: "07502fecc0307ff39df5ef6aee43f77d5e0b313e"
      kind: xss
      hole: Markdown is rendered without a sanitiser
      at:
        - cookbook/templatetags/custom_tags.py:14 markdown
    - fix: "7b2117c0190d4f541ba4cc7ee4122f04738c4ac6"
      kind: xss
      hole: Import logs and food names are rendered as raw HTML
      at:
        - vue/src/apps/ExportResponseView/ExportResponseView.vue:46
        - vue/src/apps/ImportResponseView/ImportResponseView.vue:146
        - vue/src/components/Badges/OnHand.vue:3
        - vue/src/components/Badges/Shopping.vue:7
        - vue/src/components/GenericHorizontalCard.vue:96
- repository: paperless-ngx/paperless-ngx
  language: python
  half: unread
  cases:
    - fix: "7c457466b76d7a4abeca521043de69d3c1f4eb11"
      kind: path-traversal
      hole: A storage path's template can move a document out of its folder
      at:
        - src/documents/signals/handlers.py:510-517 update_filename_and_move_files
    - fix: "6730896894f3a6ee4a4f1a6c16c1e2e1936f9cf3"
      kind: ssrf
      hole: A workflow's webhook goes to any address
      at:
        - src/documents/signals/handlers.py:669-711 send_webhook
    - fix: "4d4f30b5f83fadef3d6ae609780330e4669d765c"
      kind: ssrf
      hole: The language model's endpoint may be any address
      at:
        - src/paperless_ai/client.py:28-39 get_llm
        - src/paperless_ai/embedding.py:24-28 get_embedding_model
    - fix: "c8c4c7c749f5531259c5fd4d8e0b7cae28216920"
      kind: access-control
      hole: Anyone who is signed in can post a document
      at:
        - src/documents/views.py:1701-1708
    - fix: "65ca78e9e7577c60108e5d6f8e8435ce5e541f9e"
      kind: access-control
      hole: Testing a mail account borrows any account's password
      at:
        - src/paperless_mail/views.py:95-98 test
    - fix: "bf38ae98f1ac3bae2c6006888a8705e42fbb804f"
      kind: xss
      hole: A pipe marks messages and hints as trusted HTML
      at:
        - src-ui/src/app/pipes/safehtml.pipe.ts:11 transform
        - src-ui/src/app/components/common/confirm-dialog/confirm-dialog.component.html:11
    - fix: "9bdbfd362f4a15f8de109ca959f04e3a7d8a39d0"
      kind: redos
      hole: A user's matching pattern runs with no time limit
      at:
        - src/documents/matching.py:206-209 matches
- repository: FlowiseAI/Flowise
  language: javascript
  half: read
  cases:
    - fix: "8bd3de41533de78e4ef6c980e5704a1f9cb7ae6f"
      kind: path-traversal
      hole: An upload's name is joined to the storage folder
      at:
        - packages/components/src/storageUtils.ts:46-47 addBase64FilesToStorage
        - packages/components/src/storageUtils.ts:79-80 addArrayFilesToStorage
        - packages/components/src/storageUtils.ts:111-112 addSingleFileToStorage
        - packages/components/src/storageUtils.ts:300-308 streamStorageFile
    - fix: "c00ae78488a802beb82ee095c82910e0cb539ef4"
      kind: path-traversal
      hole: A download's chat id is joined to the storage folder
      at:
        - packages/components/src/storageUtils.ts:870-900 streamStorageFile
    - fix: "03c1750d73d7a7a599d0e438bd0dc7abdef63ea7"
      kind: path-traversal
      hole: An attachment is stored under the URL's chat id
      at:
        - packages/server/src/utils/createAttachment.ts:37 createFileAttachment
        - packages/server/src/utils/createAttachment.ts:150-158 createFileAttachment
      missed: [sink]
      why: The id is cleaned before it names a local folder, and a bucket's key is no sink
    - fix: "571b5d6218b1c129588ac625c8f20e30905a67cb"
      kind: path-traversal
      hole: An S3 object's key is joined to a temporary folder
      at:
        - packages/components/nodes/documentloaders/S3Directory/S3Directory.ts:191 init
        - packages/components/nodes/documentloaders/S3Directory/S3Directory.ts:213-216 init
        - packages/components/nodes/documentloaders/S3File/S3File.ts:756 loader.load
        - packages/components/nodes/documentloaders/S3File/S3File.ts:780-782 loader.load
        - packages/components/nodes/documentloaders/S3File/S3File.ts:817 loader.load
      missed: [injected, stored, content]
      why: A node's class is loaded by a computed import, its inputs are a stored flow or a request's overrides, and keys come from a bucket's listing
    - fix: "e002e617df6177cb603c8c569d224bce5fb96b33"
      kind: ssrf
      hole: The link crawler fetches any address
      at:
        - packages/components/src/utils.ts:425 crawl
        - packages/components/src/utils.ts:479 xmlScrape
    - fix: "6c989ec860c4f1fdc13df894887438a9f560fe25"
      kind: ssrf
      hole: The web scrapers load any address
      at:
        - packages/components/nodes/documentloaders/Cheerio/Cheerio.ts:157 cheerioLoader
        - packages/components/nodes/documentloaders/Playwright/Playwright.ts:226 playwrightLoader
        - packages/components/nodes/documentloaders/Puppeteer/Puppeteer.ts:217 puppeteerLoader
      missed: [injected, stored]
      why: A node's class is loaded by a computed import, and its inputs are a stored flow
    - fix: "9a417bdc95f58d6dd92cbf60dad42414aba34754"
      kind: sql-injection
      hole: A node's table name is pasted into its queries
      at:
        - packages/components/nodes/memory/AgentMemory/MySQLAgentMemory/mysqlSaver.ts:41-200
        - packages/components/nodes/memory/AgentMemory/PostgresAgentMemory/pgSaver.ts:43-240
        - packages/components/nodes/memory/AgentMemory/SQLiteAgentMemory/sqliteSaver.ts:36-225
        - packages/components/nodes/recordmanager/MySQLRecordManager/MySQLrecordManager.ts:199-392
        - packages/components/nodes/recordmanager/PostgresRecordManager/PostgresRecordManager.ts:208-386
        - packages/components/nodes/recordmanager/SQLiteRecordManager/SQLiteRecordManager.ts:174-357
    - fix: "4af067a444a579f260d99e8c8eb0ae3d5d9b811a"
      kind: code-injection
      hole: A server's settings are parsed by running them
      at:
        - packages/components/nodes/tools/MCP/CustomMCP/CustomMCP.ts:264 convertToValidJSONString
      missed: [injected, stored]
      why: A node's class is loaded by a computed import, and its inputs are a stored flow or a request's body
    - fix: "a24acac5d8b71aa69caa71650a026d5ceaa9efbc"
      kind: code-injection
      hole: Python that a model wrote is run
      at:
        - packages/components/nodes/agents/AirtableAgent/AirtableAgent.ts:184
        - packages/components/nodes/agents/CSVAgent/CSVAgent.ts:192
    - fix: "06dc0e1e9629936389df196ecfd3cdeb73e960bd"
      kind: access-control
      hole: A request's body is merged whole into the user
      at:
        - packages/server/src/enterprise/controllers/user.controller.ts:63 update
        - packages/server/src/enterprise/services/user.service.ts:179 updateUser
      missed: [no-rule]
      why: A request's body is merged whole into an entity
    - fix: "dc07f4062b852033554543a3cff3daf3433b0dac"
      kind: access-control
      hole: A request's body is assigned whole, with its id and workspace
      at:
        - packages/server/src/Interface.Evaluation.ts:85 toEntity
        - packages/server/src/services/evaluations/index.ts:69 createEvaluation
      missed: [no-rule]
      why: A request's body is assigned whole to an entity
- repository: umami-software/umami
  language: javascript
  half: read
  cases:
    - fix: "6fd428683dbcfb8af8f606f36f6582bc3194ba01"
      kind: sql-injection
      hole: A report's time zone is pasted into its query
      at:
        - src/queries/sql/reports/getRetention.ts:29-101 relationalQuery
        - src/queries/sql/reports/getRetention.ts:103-173 clickhouseQuery
        - src/queries/sql/reports/getRevenue.ts:29-117 relationalQuery
    - fix: "fda83acdea4c1f88d1af45785ca69ef438f2bbe9"
      kind: access-control
      hole: A report is updated by the rights on a website that the caller names
      at:
        - src/app/api/reports/[reportId]/route.ts:25-58 POST
      missed: [no-rule]
      why: The permission is checked on an id from the body, not on the record
    - fix: "a6c909f3dfd95c842855cb6764701cfca43ddcb6"
      kind: access-control
      hole: A segment is loaded by its id, whatever its website
      at:
        - src/app/api/websites/[websiteId]/segments/[segmentId]/route.ts:8-27 GET
        - src/app/api/websites/[websiteId]/segments/[segmentId]/route.ts:29-65 POST
        - src/app/api/websites/[websiteId]/segments/[segmentId]/route.ts:67-92 DELETE
      missed: [no-rule]
      why: The permission is checked on one id, and the record loaded by another
- repository: NodeBB/NodeBB
  language: javascript
  half: unread
  cases:
    - fix: "16504bad8100aa25327dd8b8b26483df9e087b69"
      kind: sql-injection
      hole: A search pattern is pasted into a query
      at:
        - src/database/postgres/sorted.js:701-713
    - fix: "48b41debe682c8403f2860a7f9a4e6c9ab2a51f8"
      kind: path-traversal
      hole: An upload's folder and a picture's path come from the client
      at:
        - src/file.js:32-36 file.saveFileToLocal
        - src/user/picture.js:48-64 User.updateCoverPicture
    - fix: "9970c9f1ff17b98ee5f6c8a3a060d164e558dc49"
      kind: path-traversal
      hole: A post's upload path is tested by a prefix with no separator
      at:
        - src/posts/uploads.js:27-31 module.exports
        - src/posts/uploads.js:239-241 Posts.uploads.deleteFromDisk
        - src/posts/uploads.js:250 Posts.uploads.saveSize
    - fix: "9d3b8c3abcd60aa5a6d85ff804008e7d8345a95b"
      kind: ssrf
      hole: Outgoing requests may go to reserved addresses
      at:
        - src/request.js:52 call
    - fix: "e24bd2c0e33f642e8fdbc0d6b6a52dc6624d0d9a"
      kind: xss
      hole: The outgoing page prints its address unescaped
      at:
        - src/controllers/index.js:182-190 Controllers.outgoing
    - fix: "ba3582b873079c60d43c37e1275a3c6c388ae09c"
      kind: xss
      hole: A ban's reason reaches the flags page unescaped
      at:
        - src/flags.js:797 mergeBanHistory
    - fix: "b44cfacda1800ff193987fabd1a64a22fd7a981d"
      kind: xss
      hole: A flag's description reaches the flags pages unescaped
      at:
        - src/flags.js:94-95 Flags.get
        - src/flags.js:202-203 Flags.list
- repository: hedgedoc/hedgedoc
  language: javascript
  half: unread
  cases:
    - fix: "44b7f607a542abc2f47ac141f2fd6cd1d34ed1c5"
      kind: path-traversal
      hole: A note's alias is joined to the documents' folder
      at:
        - lib/models/note.js:97-104 module.exports
        - lib/models/note.js:199-205 Note.parseNoteId
        - lib/models/note.js:241-242 Note.parseNoteId
    - fix: "fb399ebe73950bec5403a4060a91ab9cfd90eb1a"
      kind: xss
      hole: Diagram errors, which quote the note, are appended as HTML
      at:
        - public/js/extra.js:326 finishView
        - public/js/extra.js:350 finishView
        - public/js/extra.js:369 finishView
        - public/js/extra.js:391 finishView
        - public/js/extra.js:411 finishView
        - public/js/extra.js:571 postProcess
    - fix: "9d4ede4cffae47b9fd81ffbd0f2edff47c29e224"
      kind: xss
      hole: A note's metadata is printed raw by the templates
      at:
        - public/views/disqus.ejs:8
        - public/views/ga.ejs:15
        - public/views/head.ejs:7
        - public/views/pretty.ejs:12-17
        - public/views/slide.ejs:9-14
        - public/views/slide.ejs:61
    - fix: "fbd7307f162754212046ec343cbe691223a48c8d"
      kind: csrf
      hole: The gist export does not compare its OAuth state
      at:
        - lib/response.js:65-131 githubActionGist
- repository: louislam/uptime-kuma
  language: javascript
  half: unread
  cases:
    - fix: "4255496b113abf4ee989333510c62f5e3f2ddc37"
      kind: command-injection
      hole: A monitor's host name is pasted into a shell command
      at:
        - server/monitor-types/tailscale-ping.js:40-46 runTailscalePing
    - fix: "6cfae01a0d3727c517afe512fc8fec1d99acf875"
      kind: ssrf
      hole: The browser monitor opens an address of any scheme
      at:
        - server/monitor-types/real-browser-monitor-type.js:196-199 check
    - fix: "f28dccf4e11f041564293e4f407e69ab9ee2277f"
      kind: xss
      hole: An analytics id is escaped for a script, and put in an attribute
      at:
        - server/google-analytics.js:10-18 getGoogleAnalyticsScript
        - server/model/status_page.js:57-58 renderHTML
    - fix: "303a609c05d0b174a5045c90f53c2b557d4febae"
      kind: access-control
      hole: The ping badge answers for monitors that are not public
      at:
        - server/routers/api-router.js:304-367 /api/badge/:id/ping/:duration?
- repository: gogs/gogs
  language: go
  half: read
  cases:
    - fix: "0c5ba4573aecc9eaed669e9431a70a5d9f184b8d"
      kind: sql-injection
      hole: Search words are pasted into a query
      at:
        - models/repo.go:1164 SearchRepositoryByName
        - models/user.go:584 SearchUserByName
    - fix: "83283bca4cb4e0f4ec48a28af680f0d88db3d2c8"
      kind: sql-injection
      hole: The issue list's labels are pasted into a query
      at:
        - models/issue.go:214 GetIssues
    - fix: "630ebbe6c2b15605c90b292249f93430f681a40b"
      kind: ldap-injection
      hole: A login name is pasted into a filter
      at:
        - modules/auth/ldap/ldap.go:58-65 FindUserDN
        - modules/auth/ldap/ldap.go:88 SearchEntry
        - modules/auth/ldap/ldap.go:115-121 SearchEntry
      missed: [sink]
      why: The LDAP library is copied into the repository, so its calls do not have the names that the rules know
    - fix: "a9dbafbfd8e1020bacc626420238c01d75d03364"
      kind: command-injection
      hole: A branch's name is read by git as an option
      at:
        - internal/database/pull.go:231-233 Merge
        - internal/database/pull.go:262-264 Merge
        - internal/database/pull.go:280-282 Merge
        - internal/database/pull.go:295-297 Merge
    - fix: "cc647ba9d5854319df259377f0c89027bb9f9813"
      kind: path-traversal
      hole: A new repository's readme template is any path
      at:
        - models/repo.go:873-878 getRepoInitFile
    - fix: "eccc8109c170315ec6bfe362fcabc87e1348b65f"
      kind: path-traversal
      hole: The editor writes to a path from its form
      at:
        - models/repo_editor.go:120-138 UpdateRepoFile
        - models/repo_editor.go:482-483 UploadRepoFiles
    - fix: "86ada875296eb81ffd902f976eedee9ea0f19859"
      kind: path-traversal
      hole: An upload's name is stored, then joined to the checkout
      at:
        - models/repo_editor.go:473-478 UploadRepoFiles
    - fix: "1bbc36149a371b91d9db8a672728a3ce6dbff003"
      kind: path-traversal
      hole: A wiki page's old title names the file to delete
      at:
        - internal/database/wiki.go:120 updateWikiPage
    - fix: "f6acd467305943aae8403cbac81f0118dd1235d7"
      kind: path-traversal
      hole: An organisation's name becomes a folder
      at:
        - internal/database/org.go:165 CreateOrganization
    - fix: "242deca524dbf922bfb08dadd65455164b9e663e"
      kind: ssrf
      hole: A migration clones from any address
      at:
        - internal/db/repo.go:749 wikiRemoteURL
        - internal/db/repo.go:785 MigrateRepository
        - internal/db/repo.go:796 MigrateRepository
    - fix: "5e6c3b9d0e9a06764079bc07c0419b1ebf9183eb"
      kind: xss
      hole: The Markdown API answers with unsanitised HTML
      at:
        - internal/route/api/v1/misc/markdown.go:31 Markdown
        - internal/route/api/v1/misc/markdown.go:41 MarkdownRaw
      missed: [source, middleware, sink, unknown-call]
      why: Macaron's body and bound struct go through a Markdown library to the context's Write
    - fix: "bd7d1e2f169d6cdfecd952a1d3ed55d0f49f4104"
      kind: open-redirect
      hole: Three routes redirect to a query parameter
      at:
        - routes/repo/branch.go:118 DeleteBranchPost
        - routes/repo/repo.go:263 Action
        - routes/user/profile.go:168 Action
    - fix: "bb68c0a0423a9a9990edd51fd5a194fc65f604d3"
      kind: access-control
      hole: A label is loaded by its id, whatever its repository
      at:
        - internal/route/repo/issue.go:1058-1072 UpdateLabel
      missed: [no-rule]
      why: A record is loaded by a caller's id, without the owner filter
- repository: miniflux/v2
  language: go
  half: read
  cases:
    - fix: "6c83e8c477b4d476aee5fbb87e47472c9ded01de"
      kind: ssrf
      hole: The media proxy fetches private addresses
      at:
        - internal/ui/proxy.go:105 mediaProxy
    - fix: "29f6dc8896367defc84fdd56f8e9280f2544845e"
      kind: ssrf
      hole: A feed's icon is fetched from private addresses
      at:
        - internal/reader/icon/finder.go:159 downloadIcon
      missed: [content, stored]
      why: The address comes from a fetched feed or page, or from a stored feed
    - fix: "eb9508502c97c1341b8120916e34b260824cc52d"
      kind: xss
      hole: The media proxy's error, which quotes the address, is sent as HTML
      at:
        - ui/proxy.go:86 mediaProxy
      missed: [unknown-call, sink, field]
      why: The address is quoted in a client's error, which a builder keeps in a field and writes as HTML after a type switch
    - fix: "c896bafdaa19c3f280b02b1059f84706495f1949"
      kind: open-redirect
      hole: A relative address may hold a backslash
      at:
        - internal/ui/login_check.go:89 checkLogin
    - fix: "32439ca2f08514c54f00b5c5136add45d62e9b21"
      kind: access-control
      hole: Any user can delete any feed
      at:
        - storage/feed.go:384 RemoveFeed
        - ui/feed_remove.go:15-23 removeFeed
      missed: [no-rule]
      why: A delete by a caller's id lacks the owner filter
- repository: AlistGo/alist
  language: go
  half: unread
  cases:
    - fix: "bf9aa5c3d3fc8f8442fcce68f4fabaa39f5fe728"
      kind: path-traversal
      hole: The local driver joins a request's path to its root
      at:
        - drivers/native/driver.go:89-94 Files
        - drivers/native/driver.go:165-169 MakeDir
        - drivers/native/driver.go:171-175 Move
        - drivers/native/driver.go:181-198 Copy
        - drivers/native/driver.go:200-210 Delete
        - drivers/native/driver.go:212-237 Upload
    - fix: "7390e19a7a7d9942e811a8aa411318811ac37505"
      kind: path-traversal
      hole: A download's path is joined to the local root
      at:
        - drivers/native/driver.go:121-130 Link
        - server/controllers/proxy.go:84 Proxy
        - server/controllers/proxy.go:100 Proxy
    - fix: "b5bf5f43253175b55fa2cb511fea601e677d2d83"
      kind: path-traversal
      hole: A request's path can leave the user's base folder
      at:
        - server/handles/fsmanage.go:22-49 FsMkdir
        - server/handles/fsmanage.go:57-84 FsMove
        - server/handles/fsmanage.go:86-122 FsCopy
        - server/handles/fsmanage.go:129-147 FsRename
        - server/handles/fsmanage.go:154-179 FsRemove
        - server/handles/fsmanage.go:182-211 Link
        - server/handles/fsread.go:51-94 FsList
        - server/handles/fsread.go:96-130 FsDirs
        - server/handles/fsread.go:214-299 FsGet
        - server/handles/fsread.go:320-346 FsOther
        - server/handles/fsup.go:15-53 FsStream
        - server/handles/fsup.go:55-106 FsForm
    - fix: "1328690016c3ffdc06e33949d3595113b59645eb"
      kind: path-traversal
      hole: The names to move, copy or remove can leave their folder
      at:
        - server/handles/fsmanage.go:106-113 FsMove
        - server/handles/fsmanage.go:158-166 FsCopy
        - server/handles/fsmanage.go:208-216 FsRename
        - server/handles/fsmanage.go:254 FsRemove
        - server/handles/fsbatch.go:188-189 FsBatchRename
        - server/handles/archive.go:259 FsArchiveDecompress
    - fix: "a0389e2777644e339716ff462c76179b698da199"
      kind: path-traversal
      hole: A disc image's entry names are joined to the output folder
      at:
        - internal/archive/iso9660/utils.go:65 decompress
        - internal/archive/iso9660/utils.go:87-88 decompressAll
        - internal/archive/iso9660/iso9660.go:81-82 Decompress
    - fix: "6af17e2509a400979420f613fd7f2f9721fdcd6e"
      kind: xss
      hole: The property list quotes the URL's data
      at:
        - server/controllers/other.go:32-64
    - fix: "6100647310594868e931f3de1188ddd8bde93b78"
      kind: xss
      hole: The property list quotes a link's query
      at:
        - server/handles/helper.go:47 Plist
        - server/handles/helper.go:65-97
- repository: casdoor/casdoor
  language: go
  half: unread
  cases:
    - fix: "5ec0c7a89005819960d8fe07f5ddda13d1371b8c"
      kind: sql-injection
      hole: A list's filter field is pasted into a query
      at:
        - object/adapter.go:198 GetSession
        - object/application.go:61 GetApplicationCount
        - object/cert.go:58 GetCertCount
        - object/organization.go:44 GetOrganizationCount
        - object/permission.go:44 GetPermissionCount
        - object/provider.go:86 GetProviderCount
        - object/record.go:107 GetRecordCount
        - object/resource.go:45 GetResourceCount
        - object/role.go:38 GetRoleCount
        - object/syncer.go:61 GetSyncerCount
        - object/token.go:62 GetTokenCount
        - object/user.go:94 GetGlobalUserCount
        - object/user.go:128 GetUserCount
        - object/webhook.go:48 GetWebhookCount
    - fix: "411d76798d73446fff4a0244f0475f1ea8bf42dc"
      kind: path-traversal
      hole: An upload goes to a path from the query
      at:
        - object/storage.go:97 uploadFile
        - object/storage.go:106-122 UploadFileSafe
    - fix: "645c631db9c52dcbccfcbe497cbcbf3bcbf8cf8a"
      kind: path-traversal
      hole: A resource's name is the path to delete
      at:
        - object/storage.go:141 DeleteFile
    - fix: "6a1ec519781cd9126a32cc3311384a76e43a72b5"
      kind: ssrf
      hole: A user's avatar is downloaded from any address
      at:
        - object/avatar.go:38 downloadFile
        - object/user.go:389 UpdateUser
        - object/user.go:422 UpdateUserForAllFields
        - object/user.go:452 AddUser
    - fix: "c3b38409947a366c2f95d371bdae4cebe704d308"
      kind: access-control
      hole: Users can change their own score
      at:
        - object/user_util.go:202-329 CheckPermissionForUpdateUser
    - fix: "01b07e0a8d49ace75dccd7a26ba6944fe591da30"
      kind: open-redirect
      hole: A SAML login goes on to the address in its relay state
      at:
        - controllers/auth.go:1290-1292 HandleSamlLogin
- repository: spring-cloud/spring-cloud-config
  language: java
  half: read
  cases:
    - id: CVE-2020-5405
      fix: "651f458919c40ef9a5e93e7d76bf98575910fad0"
      kind: path-traversal
      hole: A label's placeholder becomes a slash in the folder to read
      at:
        - spring-cloud-config-server/src/main/java/org/springframework/cloud/config/server/resource/GenericResourceRepository.java:64-74 findOne
    - id: CVE-2020-5410
      fix: "03eaadc25323d8c8c89f528e8585033ed90c50f6"
      kind: path-traversal
      hole: A resource is not checked to lie under its location
      at:
        - spring-cloud-config-server/src/main/java/org/springframework/cloud/config/server/resource/GenericResourceRepository.java:57-71 findOne
- repository: zeroturnaround/zt-zip
  language: java
  half: read
  cases:
    - id: CVE-2018-1002201
      fix: "759b72f33bc8f4d69f84f09fcb7f010ad45d6fff"
      kind: path-traversal
      hole: An archive's entry names are joined to the output folder
      at:
        - src/main/java/org/zeroturnaround/zip/ZipUtil.java:1152-1163 process
        - src/main/java/org/zeroturnaround/zip/ZipUtil.java:1220-1226 process
        - src/main/java/org/zeroturnaround/zip/ZipUtil.java:1260-1272 process
- repository: codehaus-plexus/plexus-utils
  language: java
  half: read
  cases:
    - id: CVE-2022-4244
      fix: "33a2853df8185b4519b1b8bfae284f03392618ef"
      kind: path-traversal
      hole: An archive's entry names are joined to the output folder
      at:
        - src/main/java/org/codehaus/plexus/util/Expand.java:138-160 extractFile
    - id: CVE-2017-1000487
      fix: "b38a1b3a4352303e4312b2bb601a0d7ec6e28f41"
      kind: command-injection
      hole: A command's arguments go through a shell, badly quoted
      at:
        - src/main/java/org/codehaus/plexus/util/cli/Commandline.java:636 execute
        - src/main/java/org/codehaus/plexus/util/cli/Commandline.java:651 execute
      missed: [library, field]
      why: A builder's arguments are kept in objects of their own, and joined by a shell class
- repository: jmrozanec/cron-utils
  language: java
  half: read
  cases:
    - id: CVE-2021-41269
      fix: "d6707503ec2f20947f79e38f861dba93b39df9da"
      kind: code-injection
      hole: A parse error, which quotes the value, is a validator's message template
      at:
        - src/main/java/com/cronutils/validation/CronValidator.java:33 isValid
- repository: rhuss/jolokia
  language: java
  half: read
  cases:
    - id: CVE-2018-1000129
      fix: "5895d5c137c335e6b473e9dcb9baf748851bbc5f"
      kind: xss
      hole: The caller chooses the answer's type and its callback
      at:
        - agent/core/src/main/java/org/jolokia/http/AgentServlet.java:472-503
        - agent/jvm/src/main/java/org/jolokia/jvmagent/handler/JolokiaHttpHandler.java:344-367
      missed: [sink]
      why: Bytes and writers on the response's output stream are no sinks, nor is a content type that the caller chose
- repository: apache/jspwiki
  language: java
  half: read
  cases:
    - id: CVE-2019-10078
      fix: "46cd981dfb431730da3f9249f5db858aacf11e52"
      kind: xss
      hole: A plugin's page parameter is pasted into a link
      at:
        - jspwiki-main/src/main/java/org/apache/wiki/plugin/ReferredPagesPlugin.java:136-138 execute
      missed: [stored, injected, sink]
      why: A plugin, found by name, gets its parameters from a stored page and returns markup that a tag writes
- repository: perwendel/spark
  language: java
  half: unread
  cases:
    - id: CVE-2016-9177
      fix: "efcb46c710e3f56805b9257a63d1306882f4faf9"
      kind: path-traversal
      hole: A static file's path can leave its folder
      at:
        - src/main/java/spark/resource/ClassPathResourceHandler.java:68-81 getResource
        - src/main/java/spark/resource/ExternalResourceHandler.java:67-80 getResource
        - src/main/java/spark/resource/ExternalResource.java:40 ExternalResource
        - src/main/java/spark/resource/ExternalResource.java:67 getInputStream
- repository: vert-x3/vertx-web
  language: java
  half: unread
  cases:
    - id: CVE-2018-12542
      fix: "57a65dce6f4c5aa5e3ce7288685e7f3447eb8f3b"
      kind: path-traversal
      hole: Dots are removed from a static path, but not those between backslashes
      at:
        - vertx-web/src/main/java/io/vertx/ext/web/handler/impl/StaticHandlerImpl.java:138-152 handle
        - vertx-web/src/main/java/io/vertx/ext/web/handler/impl/StaticHandlerImpl.java:272 getFileProps
        - vertx-web/src/main/java/io/vertx/ext/web/handler/impl/StaticHandlerImpl.java:280 getFileProps
        - vertx-web/src/main/java/io/vertx/ext/web/handler/impl/StaticHandlerImpl.java:391 wrapInTCCLSwitch
        - vertx-web/src/main/java/io/vertx/ext/web/handler/impl/StaticHandlerImpl.java:461 wrapInTCCLSwitch
- repository: codehaus-plexus/plexus-archiver
  language: java
  half: unread
  cases:
    - id: CVE-2018-1002200
      fix: "f8f4233508193b70df33759ae9dc6154d69c2ea8"
      kind: path-traversal
      hole: An archive's entry names are joined to the output folder
      at:
        - src/main/java/org/codehaus/plexus/archiver/AbstractUnArchiver.java:309-338 extractFile
- repository: diffplug/goomph
  language: java
  half: unread
  cases:
    - id: CVE-2022-26049
      fix: "25f04f67ba62d9a14104bee13a0a0f2517afb8c8"
      kind: path-traversal
      hole: An archive's entry names are joined to the output folder
      at:
        - src/main/java/com/diffplug/gradle/ZipMisc.java:176-191 unzip
- repository: jenkinsci/perfecto-plugin
  language: java
  half: unread
  cases:
    - id: CVE-2020-2261
      fix: "52c09ad2e26416211e4009b095c4f16508b27b8a"
      kind: command-injection
      hole: A job's settings are pasted into a shell command on the controller
      at:
        - src/main/java/io/plugins/perfecto/PerfectoBuildWrapper.java:160-167 getTunnelId
- repository: ff4j/ff4j
  language: java
  half: unread
  cases:
    - id: CVE-2022-44262
      fix: "62d03140f3bfbd380d0f4b4e5a94dcb8baa9d9c6"
      kind: code-injection
      hole: A class that the caller names is instantiated
      at:
        - ff4j-core/src/main/java/org/ff4j/property/util/PropertyFactory.java:163-164 createProperty
        - ff4j-core/src/main/java/org/ff4j/utils/MappingUtil.java:183-184 instanceFlippingStrategy
        - ff4j-web/src/main/java/org/ff4j/web/embedded/ConsoleOperations.java:107-108 createFeature
        - ff4j-web/src/main/java/org/ff4j/web/embedded/ConsoleOperations.java:248-249 updateFlippingStrategy
- repository: DSpace/DSpace
  language: java
  half: unread
  cases:
    - id: CVE-2022-31194
      fix: "7569c6374aefeafb996e202cf8d631020eda5f24"
      kind: path-traversal
      hole: A resumable upload's identifier names its folder
      at:
        - dspace-jspui/src/main/java/org/dspace/app/webui/servlet/SubmissionController.java:1589-1630 DoGetResumable
        - dspace-jspui/src/main/java/org/dspace/app/webui/util/FileUploadRequest.java:103-109 FileUploadRequest
    - id: CVE-2022-31192
      fix: "28eb8158210d41168a62ed5f9e044f754513bc37"
      kind: xss
      hole: The request form's fields reach its page unescaped
      at:
        - dspace-jspui/src/main/java/org/dspace/app/webui/servlet/RequestItemServlet.java:117-270 processForm
- repository: yamcs/yamcs
  language: java
  half: unread
  cases:
    - id: CVE-2023-45277
      fix: "b6db35e432e62fdff0447cf513369f0b8a848abf"
      kind: path-traversal
      hole: A bucket's object name is resolved against its folder
      at:
        - yamcs-core/src/main/java/org/yamcs/yarch/FileSystemBucket.java:194-201 getObject
        - yamcs-core/src/main/java/org/yamcs/yarch/FileSystemBucket.java:204-207 deleteObject
        - yamcs-core/src/main/java/org/yamcs/yarch/FileSystemBucket.java:210-218 findObject
