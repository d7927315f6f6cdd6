roll-out:
  salt.state:
    - tgt: shop*
    - sls: shop
    - pillar:
        release: {{ pillar['release'] | json }}
    - batch: 2
    - batch_canary: 1
    - batch_check_url: http://127.0.0.1:{grains[shop:port]}/health
    - batch_check_timeout: {{ pillar.get('patience', 60) }}
