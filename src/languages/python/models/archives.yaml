library: archives
language: python
aliases:
  - { name: "tarfile.TarFile.open tarfile.TarFile", as: tarfile.open }
sources:
  - name: >-
      {zipfile.ZipFile,rarfile.RarFile}().{namelist,infolist}() zipfile.ZipFile().filelist
      {tarfile.open,py7zr.SevenZipFile}().{getnames,getmembers}()
    origin: content
    except: [ssrf, open-redirect]
  - { name: "tarfile.open().next().{name,path,linkname,linkpath}", origin: content, except: [ssrf, open-redirect] }
sinks:
  - { call: "zipfile.ZipFile rarfile.RarFile py7zr.SevenZipFile", picks: location, weakness: path-traversal }
  - { call: tarfile.open, argument: name|0, weakness: path-traversal }
  # Unlike zipfile, tarfile writes wherever an entry's name or link leads, unless it is given a filter.
  # A test of the names alone leaves the links.
  - call: tarfile.open().extractall
    when:
      all:
        - &unfiltered
          not:
            any:
              - { of: filter, kind: given, not: { of: filter, matches: fully_trusted } }
              - { mentions: '\b(issym|islnk|isreg|linkname|data_filter|extraction_filter)\b' }
        - any: [{ not: { of: members, kind: given } }, { of: members, matches: 'getmembers\(\)$' }]
    argument: receiver
    weakness: path-traversal
    untraced: any
  - { call: tarfile.open().extract, when: *unfiltered, argument: 0|member, weakness: path-traversal }
  - { call: "{zipfile.ZipFile,tarfile.open}().extractall", argument: path|0, weakness: path-traversal }
  - { call: "zipfile.ZipFile().write tarfile.open().add", weakness: path-traversal }
  - { call: shutil.unpack_archive, argument: [0|filename, 1|extract_dir], weakness: path-traversal }
  - { call: shutil.make_archive, argument: [0|base_name, 2|root_dir], weakness: path-traversal }
summaries:
  - { call: "tarfile.open gzip.GzipFile", passes: all }
  - { call: zipfile.ZipFile, passes: part, from: 0|file }
  - { call: "zipfile.ZipFile().{open,read} tarfile.open().extractfile", passes: part, from: receiver }
  - { call: zipfile.ZipFile().extract, passes: nothing }
fixes:
  path-traversal: >-
    Extract a tar archive with filter="data". Otherwise resolve the path and check that it is inside the folder:
    path.resolve().is_relative_to(folder).
examples:
  path-traversal:
    fires:
      - |-
        import os, zipfile
        archive = zipfile.ZipFile(request.files["backup"])
        for name in archive.namelist():
            open(os.path.join("/srv", name), "wb")
      - |-
        import tarfile
        with tarfile.open(BACKUP) as archive:
            for member in archive.getmembers():
                archive.extract(member, "/srv")
      - |-
        import zipfile
        zipfile.ZipFile("/tmp/out.zip", "w").write("/srv/" + value)
      - |-
        import zipfile
        zipfile.ZipFile("/srv/" + value)
      - |-
        import os, tarfile
        for member in tarfile.open(BACKUP):
            os.symlink(member.linkname, "/srv/latest")
      - |-
        import tarfile
        tarfile.open(fileobj=request.stream).extractall("/srv", filter="fully_trusted")
    quiet:
      - |-
        import tarfile
        archive = tarfile.open(fileobj=request.stream)
        for member in archive.getmembers():
            if member.issym() or member.islnk() or ".." in member.name:
                abort(400)
        archive.extractall("/srv")
      - |-
        import zipfile
        zipfile.ZipFile(request.files["backup"]).extractall("/srv")
      - |-
        import io, zipfile
        zipfile.ZipFile(io.BytesIO(request.data)).extractall("/srv")
      - |-
        import os, zipfile
        for entry in zipfile.ZipFile(BACKUP).infolist():
            open(os.path.join("/srv", os.path.basename(entry.filename)), "wb")
      - |-
        import tarfile
        tarfile.open(fileobj=request.stream).extractall("/srv", filter="data")
