refresh-pillar:
  salt.function:
    - name: saltutil.refresh_pillar
    - tgt: role:frontend
    - tgt_type: grain

set-banner:
  salt.state:
    - tgt: role:frontend
    - tgt_type: grain
    - sls: frontend.banner
    - require:
      - salt: refresh-pillar
