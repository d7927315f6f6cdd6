deploy:
  runner.state.orchestrate:
    - args:
      - mods: deploy
      - pillar: {target: {{ data['id'] | json }} }
