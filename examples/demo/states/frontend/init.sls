{# The demo's hosts share a disk, which stands in for the config server's web address. #}
haproxy-config:
  file.managed:
    - name: {{ grains['sandbox'] }}/haproxy.cfg
    - source: {{ salt['file.dirname'](grains['sandbox']) }}/config1/haproxy.cfg

{% include 'history.jinja' %}
