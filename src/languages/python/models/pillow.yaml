library: pillow
language: python
sinks:
  - call: "PIL.Image.open PIL.Image.*().save PIL.ImageFont.truetype cv2.{imread,imwrite}"
    picks: location
    weakness: path-traversal
  - { call: "PIL.ImageMath.{eval,unsafe_eval}", weakness: code-injection }
summaries:
  - { call: "PIL.Image.{new,fromarray,frombytes} qrcode.make", passes: nothing }
examples:
  path-traversal:
    fires:
      - |-
        from PIL import Image
        Image.open("/srv/photos/" + value)
      - |-
        from PIL import Image
        photo = request.files["photo"]
        Image.open(photo).save("/srv/photos/" + photo.filename)
    quiet:
      - |-
        from PIL import Image
        Image.open(request.files["photo"].stream)
      - |-
        import base64, io
        from PIL import Image
        Image.open(io.BytesIO(base64.b64decode(value)))
  code-injection:
    fires:
      - |-
        from PIL import ImageMath
        ImageMath.unsafe_eval(value, a=photo)
