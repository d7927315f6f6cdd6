site:
  owner: webmaster
  root: /srv/www
  listen: 127.0.0.1:8080
