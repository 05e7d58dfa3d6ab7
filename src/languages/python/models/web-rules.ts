import { asPage, mentions, option, receiver } from "../../../analysis/conditions.ts";
import type { CallSite, Rule } from "../../../analysis/engine/model.ts";
import { shapeOf, type Value } from "../../../analysis/engine/values.ts";
import type { FunctionIr } from "../../../analysis/ir.ts";

/** Flask takes a body alone, or first in a tuple with the status and headers. */
function bodyOf(site: CallSite): Value | undefined {
  const body = site.args[0] ?? option(site, "content") ?? option(site, "response");
  const [first, ...rest] = body?.items ?? [];
  return asPage(rest.length > 0 && rest.every((part) => part.fields || shapeOf(part).match(/^\d+$/)) ? first : body);
}

function isHtml(site: CallSite, within?: FunctionIr): boolean {
  const headers = [...site.args, ...(site.args[0]?.items ?? [])].map(
    ({ fields }) => fields?.get("Content-Type") ?? fields?.get("content-type"),
  );
  const positional = site.name.startsWith("django.") ? site.args[1] : undefined;
  const type = option(site, "mimetype") ?? option(site, "content_type") ?? positional ?? headers.find(Boolean);
  // The type may also be set on the response afterwards.
  return type
    ? /html|svg/.test(shapeOf(type))
    : !mentions(within, /\b(mimetype|content_type|Content-Type|Content-Disposition)\b/);
}

export const WEB_RULES: Rule[] = [
  {
    weakness: "path-traversal",
    fix: "Keep only the file's name (secure_filename), or resolve the path and check that it is inside the folder: path.resolve().is_relative_to(folder).",
    sinks: [
      {
        call: "open {io,codecs,aiofiles,gzip,tarfile}.open os.{open,remove,unlink,rmdir,mkdir,makedirs,listdir,scandir,chmod} os.path.{exists,isfile} shutil.rmtree zipfile.ZipFile",
        input: (site) => {
          const path = site.args[0] ?? option(site, "file") ?? option(site, "path");
          return /zipfile/.test(site.name) && /\b(files|FILES)\b/.test(path?.taints?.[0]?.id ?? "") ? undefined : path;
        },
      },
      {
        call: "flask.{send_file,send_from_directory} {fastapi,starlette}.responses.FileResponse",
        input: (site) =>
          site.args[0]?.name === "io.BytesIO()" || site.args[0]?.buffer
            ? undefined
            : (site.args[0] ?? option(site, "path") ?? option(site, "path_or_file")),
      },
      {
        call: "tarfile.open().extractall",
        input: receiver,
        when: (site) => !option(site, "filter") && !option(site, "members"),
      },
      {
        call: "os.{rename,replace} shutil.{copy,copy2,copyfile,copytree,move}",
        input: ({ args }) => ({ items: args.slice(0, 2) }),
      },
      {
        call: "pathlib.Path().{open,read_text,read_bytes,write_text,write_bytes,unlink,mkdir,rmdir,iterdir,exists,touch}",
        input: receiver,
      },
      {
        call: "*.save",
        when: ({ receiver }) => receiver?.taints?.some(({ id }) => id.startsWith("request.files")) ?? false,
      },
    ],
    fires: [
      `open("/srv/files/" + value).read()`,
      `import os\nfrom flask import send_file\nsend_file(os.path.join(FOLDER, value))`,
      `from pathlib import Path\n(Path("/srv") / value).read_text()`,
      `upload = request.files["file"]\nupload.save("/srv/" + upload.filename)`,
      `import os\npath = os.path.join("/srv", value)\nif path.startswith("/srv"):\n    open(path)`,
    ],
    quiet: [
      `from flask import send_from_directory\nsend_from_directory("/srv", value)`,
      `import os\nopen(os.path.join("/srv", os.path.basename(value)))`,
      `import os\npath = os.path.realpath(os.path.join("/srv", value))\nif not path.startswith("/srv/"):\n    abort(404)\nopen(path)`,
      `from pathlib import Path\npath = (Path("/srv") / value).resolve()\nif path.is_relative_to("/srv"):\n    path.read_text()`,
      `from pathlib import Path\nopen("/srv/" + Path(value).name)`,
      `import os\nopen("/srv/upload" + os.path.splitext(value)[1])`,
      `open("/srv/log.txt", "a").write(value)`,
    ],
  },
  {
    weakness: "ssrf",
    fix: "Fix the scheme and host in code, or check urlparse(url).hostname against a list of allowed hosts.",
    sinks: [
      {
        call: "{requests,httpx}.{get,post,put,patch,delete,head,options} urllib.request.{urlopen,urlretrieve} urllib2.urlopen http.client.{HTTPConnection,HTTPSConnection}",
        input: [0, "url"],
      },
      { call: "{requests,httpx,urllib3,urllib3.PoolManager()}.request", input: [1, "url"] },
    ],
    fires: [
      `import requests\nrequests.get(value)`,
      `import requests\nrequests.get(**{"url": value})`,
      `import httpx\nwith httpx.Client() as client:\n    client.get(f"https://{value}/status")`,
    ],
    quiet: [
      `import requests\nrequests.get(f"https://api.example.com/users/{value}")`,
      `import requests\ncall = {"url": HOOK_URL, "data": value}\nrequests.post(**call)`,
      `import requests\nrequests.post(HOOK_URL, json={"text": value})`,
      `import requests\nfrom urllib.parse import urlparse\nif urlparse(value).hostname in ALLOWED_HOSTS:\n    requests.get(value)`,
    ],
  },
  {
    weakness: "xss",
    fix: "Render a template, which escapes its variables, or wrap the value in html.escape().",
    sinks: [
      {
        call: "flask.{make_response,Response} django.http.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden} {fastapi,starlette}.responses.HTMLResponse",
        input: bodyOf,
        when: isHtml,
      },
      {
        call: "{fastapi,fastapi.responses,starlette.responses}.Response",
        input: bodyOf,
        when: (site) => /html|svg/.test(shapeOf(option(site, "media_type"))),
      },
      { call: "{markupsafe,flask}.Markup django.utils.{safestring,html}.mark_safe django.utils.html.format_html" },
    ],
    fires: [
      `return f"<h1>Hello {value}</h1>"`,
      `return "No such page: " + value, 404`,
      `\nfrom django.http import HttpResponse\ndef greet(request):\n    return HttpResponse("<b>%s</b>" % request.GET.get("name"))`,
      `\nfrom flask import Flask\napp = Flask(__name__)\n@app.route("/hello/<name>")\ndef hello(name):\n    return "Hello " + name`,
    ],
    quiet: [
      `from markupsafe import escape\nreturn f"<h1>Hello {escape(value)}</h1>"`,
      `return render_template("hello.html", name=value)`,
      `return {"name": value}, 201`,
      `return jsonify(name=value)`,
      `return "You are at " + request.path`,
      `from flask import make_response\nreply = make_response(value)\nreply.mimetype = "text/plain"\nreturn reply`,
      `from flask import Response\nreturn Response(value, mimetype="text/plain")`,
      `\nfrom flask import Flask\napp = Flask(__name__)\n@app.route("/page/<int:number>")\ndef page(number):\n    return f"Page {number}"`,
      `\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get("/hello")\ndef hello(name: str):\n    return "Hello " + name`,
    ],
  },
  {
    weakness: "open-redirect",
    fix: "Redirect to a named route, or check the target's host against your own first (Django: url_has_allowed_host_and_scheme).",
    sinks: [
      {
        call: "{flask,quart,werkzeug.utils,django.shortcuts}.redirect django.http.{HttpResponseRedirect,HttpResponsePermanentRedirect} {fastapi,starlette}.responses.RedirectResponse",
        input: [0, "url"],
      },
      { call: "*.headers.Location= django.http.*().Location=" },
    ],
    fires: [`from flask import redirect\nreturn redirect(value or "/")`],
    quiet: [
      `from flask import redirect\nreturn redirect("/search?q=" + value)`,
      `from flask import redirect, url_for\nreturn redirect(url_for("search", q=value))`,
      `from flask import redirect\nreturn redirect(request.url)`,
      `from flask import redirect\nfrom urllib.parse import urlparse\ndef stays_here(url):\n    parts = urlparse(url.translate(TABS))\n    return same_site(parts.netloc)\nif stays_here(value):\n    return redirect(value)`,
      `from flask import redirect\nfrom urllib.parse import urlsplit\nif not value or urlsplit(value).netloc != "":\n    value = "/"\nreturn redirect(value)`,
    ],
  },
];
