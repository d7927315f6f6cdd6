generate-config:
  salt.state:
    - tgt: config1
    - sls: loadbalancer
    - pillar:
        release: {{ pillar['release'] | json }}

wait-for-thaw:
  salt.state:
    - tgt: config1
    - sls: loadbalancer.thaw
    - require:
      - salt: generate-config

update-front-ends:
  salt.state:
    - tgt: role:frontend
    - tgt_type: grain
    - sls: frontend
    - pillar:
        release: {{ pillar['release'] | json }}
    - require:
      - salt: wait-for-thaw
