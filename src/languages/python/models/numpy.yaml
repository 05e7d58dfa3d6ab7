library: numpy
language: python
sinks:
  - { call: numpy.load, when: { of: allow_pickle, is: [true] }, weakness: unsafe-deserialization }
  - { call: "numpy.{save,savez,savetxt,loadtxt,genfromtxt,fromfile}", picks: location, weakness: path-traversal }
  - { call: numpy.load, when: { not: { of: allow_pickle, is: [true] } }, picks: location, weakness: path-traversal }
examples:
  path-traversal:
    fires:
      - |-
        import numpy
        numpy.load(f"/srv/arrays/{value}.npy")
    quiet:
      - |-
        import numpy
        numpy.load(request.files["array"])
  unsafe-deserialization:
    fires:
      - |-
        import numpy
        numpy.load(request.files["array"], allow_pickle=True)
