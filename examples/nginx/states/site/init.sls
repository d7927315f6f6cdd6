{% set site = pillar['site'] %}

packages:
  pkg.installed:
    - pkgs: [nginx, cron]
    - install_recommends: False

{{ site.owner }}:
  user.present:
    - system: True
    - shell: /usr/sbin/nologin
    - createhome: False

{{ site.root }}/index.html:
  file.managed:
    - contents: Served by {{ grains['id'] }}
    - user: {{ site.owner }}
    - mode: '0644'
    - makedirs: True
    - require:
      - user: {{ site.owner }}

clean-uploads:
  cron.present:
    - name: find {{ site.root }} -name '*.tmp' -mtime +7 -delete
    - identifier: clean-uploads
    - user: {{ site.owner }}
    - hour: 3
    - minute: random
    - require:
      - pkg: packages
      - user: {{ site.owner }}

/etc/nginx/sites-enabled/default:
  file.absent:
    - require:
      - pkg: packages

/etc/nginx/conf.d/site.conf:
  file.managed:
    - source: salt://site/files/site.conf.jinja
    - template: jinja
    - context:
        site: {{ site | json }}
    - require:
      - pkg: packages

nginx:
  service.running:
    - enable: True
    - reload: True
    - watch:
      - file: /etc/nginx/conf.d/site.conf
      - file: /etc/nginx/sites-enabled/default
