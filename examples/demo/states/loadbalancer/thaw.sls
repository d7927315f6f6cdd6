no-freeze:
  cmd.run:
    - name: while test -e freeze; do sleep 0.2; done
    - cwd: {{ grains['sandbox'] }}
    - timeout: 600
