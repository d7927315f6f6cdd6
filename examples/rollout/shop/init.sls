{% set shop = grains['shop'] %}

shop-program:
  file.managed:
    - name: {{ shop.home }}/shop.py
    - source: salt://shop/shop.py
    - makedirs: True

shop-release:
  file.managed:
    - name: {{ shop.home }}/release
    - contents_pillar: release

shop-restart:
  cmd.run:
    - name: python3 shop.py {{ shop.port }} "$(cat release)" shop.pid
    - cwd: {{ shop.home }}
    - onchanges:
      - file: shop-program
      - file: shop-release
