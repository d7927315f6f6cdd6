banner:
  file.managed:
    - name: {{ grains['sandbox'] }}/banner
    - contents: {{ (pillar['banner'] ~ ' from ' ~ grains['id']) | json }}
