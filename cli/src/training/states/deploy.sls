refresh:
  salt.function:
    - name: saltutil.refresh_pillar
    - tgt: '*'

apply:
  salt.state:
    - tgt: {{ pillar.get('target', '*') | json }}
    - sls: host
    - require:
      - salt: refresh
