# Generated from alerts.yml by `make monitoring`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: evsum
spec:
  groups:
  - name: evsum
    rules:
    - record: job:evsum_consumer_lag_messages:sum
      expr: sum by (namespace, job) (max by (namespace, job, topic, partition) (evsum_consumer_lag_messages))
    - alert: EvsumDown
      expr: (sum by (namespace, job) (up{job="evsum"}) or on () vector(0)) == 0
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: No evsum worker is running. Input is waiting in Kafka.
    - alert: EvsumWorkerDown
      expr: up{job="evsum"} == 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Worker {{ $labels.instance }} does not answer scrapes.
    - alert: EvsumRestarting
      expr: changes(process_start_time_seconds{job="evsum"}[30m]) >= 3
      labels:
        severity: critical
      annotations:
        summary: Worker {{ $labels.instance }} restarted {{ $value }} times in 30 minutes.
    - alert: EvsumNotReady
      expr: evsum_ready == 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Worker {{ $labels.instance }} cannot reach or use Kafka.
    - alert: EvsumStalled
      expr: time() - evsum_last_progress_timestamp_seconds > 120
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: Worker {{ $labels.instance }} has committed nothing for {{ $value | humanizeDuration }}, and is not idle.
    - alert: EvsumLagGrowing
      expr: job:evsum_consumer_lag_messages:sum > 1000 and deriv(job:evsum_consumer_lag_messages:sum[10m]) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: The workers are {{ $value | humanize }} messages behind, and falling further back.
    - alert: EvsumDeadLetterRate
      expr: "sum by (namespace, job) (increase(evsum_message_outcomes_total{outcome=\"dead_letter\"}[15m]))\n  / sum by (namespace,\
        \ job) (increase(evsum_message_outcomes_total[15m])) > 0.05\nand sum by (namespace, job) (increase(evsum_message_outcomes_total{outcome=\"\
        dead_letter\"}[15m])) >= 5\n"
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: '{{ $value | humanizePercentage }} of messages become dead letters.'
    - alert: EvsumInternalErrors
      expr: sum by (namespace, job) (increase(evsum_dead_letters_total{reason="internal_error"}[15m])) > 0
      labels:
        severity: warning
      annotations:
        summary: A bug in evsum sent messages to the dead-letter topic.
    - alert: EvsumLatencyHigh
      expr: histogram_quantile(0.99, sum by (namespace, job, le) (rate(evsum_end_to_end_seconds_bucket[5m]))) > 5
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: One message in a hundred waits over 5 seconds for its summary.
