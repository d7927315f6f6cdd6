workers: 1
limits: {procs: 64, files: 1024}
sites:
  - {name: alpha, port: 8001}
