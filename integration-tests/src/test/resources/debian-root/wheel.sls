setuptools>=40:
  pip.installed: [{bin_env: /srv/env}, {no_index: True}, {find_links: /usr/share/python-wheels}]
