library: packages that read documents, sound and pages
language: python
sinks:
  - call: >-
      openpyxl.load_workbook {fitz,pymupdf,pdfplumber,wave}.open {pypdf,PyPDF2}.PdfReader docx.Document
      soundfile.{read,write} librosa.load fsspec.open
    picks: location
    weakness: path-traversal
  - call: "configparser.{ConfigParser,RawConfigParser}().read logging.FileHandler logging.handlers.RotatingFileHandler os.truncate"
    weakness: path-traversal
  - call: "{yt_dlp,youtube_dl}.YoutubeDL().{extract_info,download} wget.download trafilatura.fetch_url newspaper.Article"
    argument: 0|url
    weakness: ssrf
examples:
  path-traversal:
    fires:
      - |-
        import openpyxl
        openpyxl.load_workbook("/srv/" + value)
      - |-
        import configparser
        configparser.ConfigParser().read(f"/srv/{value}.ini")
    quiet:
      - |-
        import pypdf
        pypdf.PdfReader(request.files["scan"])
      - |-
        import io, openpyxl
        openpyxl.load_workbook(io.BytesIO(request.data))
  ssrf:
    fires:
      - |-
        import yt_dlp
        yt_dlp.YoutubeDL().extract_info(value)
    quiet:
      - |-
        import wget
        wget.download("https://example.com/files/" + value)
