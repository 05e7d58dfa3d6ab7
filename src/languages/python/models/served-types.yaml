# A file that is served under the type which its sender chose may be a page, or an SVG image with a script in it.
library: served types
language: python
sinks:
  # A record of an upload keeps its type, or its name, from which the type is guessed.
  - call: "flask.{send_file,Response} django.http.{HttpResponse,FileResponse,StreamingHttpResponse} starlette.responses.{Response,StreamingResponse}"
    when:
      of: mimetype|content_type|media_type
      matches: '(?i)\.(mime(_?type)?|content_type)$|guess_type\('
      mentions: (?i)upload|attachment|avatar
      not: { any: [{ of: as_attachment, is: [true] }, { test: contains-file }] }
    argument: mimetype|content_type|media_type
    untraced: any
    weakness: xss
  - call: >-
      flask.{send_file,send_from_directory,Response} werkzeug.{Response,wrappers.Response,utils.send_file} aiohttp.web.Response
      django.http.{HttpResponse,FileResponse,StreamingHttpResponse} starlette.responses.{Response,StreamingResponse}
    when:
      {
        of: &type mimetype|content_type|media_type,
        text: '^\x00',
        not: &contained { any: [{ of: as_attachment, is: [true] }, { test: contains-file }] },
      }
    argument: *type
    weakness: xss
  # With a file's name, it is sent as an attachment.
  - call: starlette.responses.FileResponse
    when:
      of: media_type
      text: '^\x00'
      any: [{ of: content_disposition_type, is: [inline] }, { not: { of: filename, kind: given } }]
      not: *contained
    argument: media_type
    weakness: xss
  - call: "*.headers.Content-Type= {django.http.*,flask.*}().{Content-Type=,mimetype=,content_type=}"
    when: { text: '^\x00', spelled: "(?i)resp", not: *contained }
    weakness: xss
fixes:
  xss: 'Serve only the types on a fixed list that has no HTML or SVG, or send "Content-Disposition: attachment".'
examples:
  xss:
    fires:
      - |-
        from flask import send_file
        return send_file("/srv/last", mimetype=request.files["photo"].content_type)
    quiet:
      - |-
        from flask import send_file
        return send_file("/srv/last", mimetype=request.files["photo"].content_type, as_attachment=True)
      - |-
        from django.http import FileResponse
        response = FileResponse(open("/srv/last"), content_type=value)
        response["Content-Disposition"] = "attachment; filename=last"
      - |-
        from flask import send_file
        if value in ("image/png", "image/jpeg"):
            return send_file("/srv/last", mimetype=value)
