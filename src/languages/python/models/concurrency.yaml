library: concurrency
language: python
summaries:
  - call: >-
      *.{submit,add_task,run_in_threadpool,call_soon,call_soon_threadsafe,start_soon,spawn} asyncio.to_thread
      {anyio,trio}.to_thread.run_sync starlette.background.BackgroundTask
    when: { kind: function }
    calls: { function: 0, with: [1...], keywords: keywords }
  - call: "*.{run_in_executor,call_later,spawn_later}"
    when: { of: 1, kind: function }
    calls: { function: 1, with: [2...], keywords: keywords }
  - call: "threading.Thread multiprocessing.Process multiprocessing.get_context().Process"
    calls: { function: target, with: [args...], keywords: kwargs }
  - { call: threading.Timer, calls: { function: 1|function, with: [2|args...], keywords: 3|kwargs } }
  - call: "multiprocessing*.{apply,apply_async} _thread.start_new_thread"
    when: { kind: function }
    calls: { function: 0, with: [1|args...], keywords: 2|kwds }
  - { call: "{concurrent.futures,multiprocessing}*.{map,imap,imap_unordered,map_async}", builtin: map }
  - call: >-
      asyncio.{run,create_task,ensure_future,wait_for,shield,as_completed} concurrent.futures.as_completed
      asgiref.sync.{sync_to_async,async_to_sync} channels.db.database_sync_to_async
    returns: 0
  - { call: asyncio.gather, makes: items }
examples:
  command-injection:
    fires:
      - |-
        import os, threading
        def job(name):
            os.system("wc " + name)
        threading.Timer(5, job, [value]).start()
      - |-
        import os
        from concurrent.futures import ThreadPoolExecutor
        def job(name):
            os.system("wc " + name)
        ThreadPoolExecutor().map(job, value.split(","))
      - |-
        import functools, os
        def job(tool, name):
            os.system(tool + name)
        loop.run_in_executor(None, functools.partial(job, "wc ", name=value))
      - |-
        import subprocess
        from functools import partial
        shell = partial(subprocess.run, shell=True)
        shell("wc " + value)
      - |-
        import asyncio, os
        async def name():
            return request.args["name"]
        first, second = asyncio.run(asyncio.gather(name(), other()))
        os.system("wc " + first)
    quiet:
      - |-
        import threading
        def job(name, label):
            open("/srv/" + name)
        threading.Thread(target=job, args=("a.txt", value)).start()
      - |-
        from functools import partial
        def job(name, label):
            open("/srv/" + name)
        partial(job, "a.txt")(value)
  path-traversal:
    fires:
      - |-
        --- views.py
        import asyncio, shutil
        async def clear(request):
            await asyncio.to_thread(shutil.rmtree, "/srv/" + request.query["name"])
    quiet:
      - |-
        --- views.py
        import asyncio
        def check(name):
            if not name.isalnum():
                raise ValueError(name)
        async def show(request):
            await asyncio.to_thread(check, request.query["name"])
            open("/srv/" + request.query["name"])
