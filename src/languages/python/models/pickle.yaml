library: pickle
language: python
sinks:
  - call: >-
      {pickle,cPickle,_pickle,dill,cloudpickle,marshal}.{loads,load} {pickle,dill}.Unpickler jsonpickle.{decode,loads}
      joblib.load shelve.open
    weakness: unsafe-deserialization
summaries:
  - { call: "{pickle,dill,cloudpickle,marshal}.dumps jsonpickle.encode", passes: nothing }
examples:
  unsafe-deserialization:
    fires:
      - |-
        import base64, pickle
        pickle.loads(base64.b64decode(value))
      - |-
        import pickle
        pickle.load(request.files["model"])
    quiet:
      - |-
        import json
        json.loads(value)
      - |-
        import pickle
        pickle.loads(cache.get(value))
      - |-
        import pickle
        pickle.loads(pickle.dumps(request.json))
