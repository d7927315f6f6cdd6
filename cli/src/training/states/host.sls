{% set scratch = grains['scratch'] %}
{% set settings = salt['pillar.get']('settings', {}) %}

motd:
  file.managed:
    - name: {{ scratch }}/motd
    - source: salt://motd.jinja
    - template: jinja
    - context: {{ settings | json }}
    - mode: '0644'
    - makedirs: True

{% for name, value in settings | dictsort %}
{{ scratch }}/{{ name }}:
  file.directory:
    - require:
      - file: motd
{% endfor %}

check:
  cmd.run:
    - name: cat {{ scratch }}/motd
    - unless: 'false'
