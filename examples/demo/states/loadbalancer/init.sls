generated-config:
  file.managed:
    - name: {{ grains['sandbox'] }}/haproxy.cfg
    - source: salt://loadbalancer/haproxy.cfg.jinja
    - template: jinja

{% include 'history.jinja' %}
