base:
  'G@os_family:Debian':
    - site
