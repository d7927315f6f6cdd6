deploy-release:
  runner.state.orchestrate:
    - args:
      - mods: orch.deploy
      - pillar:
          release: {{ data['release'] | json }}
