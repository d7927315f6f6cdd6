# Expects the masters to be scraped as the job "brine".
groups:
  - name: brine
    rules:
      - alert: BrineMasterDown
        expr: up{job="brine"} == 0
        for: 2m
        annotations:
          summary: A master does not answer.
      - alert: BrineQueueIsOld
        expr: max(brine_queue_oldest_seconds) > 900 and max(brine_dispatch_paused) == 0
        for: 5m
        annotations:
          summary: A request has waited for over 15 minutes. dispatch.list says why.
      - alert: BrineQueueNearlyFull
        expr: max(brine_queue_depth / brine_queue_limit) > 0.8
        for: 5m
        annotations:
          summary: The queue is near max_queued, where the reactor stops taking events.
      - alert: BrinePausedForLong
        expr: max(brine_dispatch_paused) == 1
        for: 2h
        annotations:
          summary: Dispatch has been paused for two hours. dispatch.status says by whom.
      - alert: BrineMinionsMissing
        expr: max(brine_minions_up) / max(brine_minions_accepted) < 0.95
        for: 10m
        annotations:
          summary: Over 5% of the minions are absent.
      - alert: BrineDeadLetters
        expr: max(increase(brine_dead_letters_total[15m])) > 0
        for: 0m
        annotations:
          summary: Records could not be used. event.dead_letters lists them.
      - alert: BrineRuleErrors
        expr: max(increase(brine_events_total{kind="brine/reactor/error"}[15m])) > 0
        for: 0m
        annotations:
          summary: A reactor rule is failing.
      - alert: BrineUnknownResults
        expr: max(increase(brine_minion_results_total{status="unknown"}[15m])) > 0
        for: 0m
        annotations:
          summary: A minion died or fell silent in the middle of a job.
      - alert: BrineLagging
        expr: max by (group) (brine_kafka_lag) > 10000
        for: 10m
        annotations:
          summary: A consumer group is not keeping up. Add masters with that role.
