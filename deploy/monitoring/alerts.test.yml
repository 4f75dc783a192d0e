# promtool test rules alerts.test.yml. The clock starts at 0.
rule_files: [alerts.yml]
tests:
  - name: an idle worker raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="evsum", instance="a"}', values: 1x60}
      - {series: 'process_start_time_seconds{job="evsum", instance="a"}', values: 0x60}
      - {series: 'evsum_ready{job="evsum", instance="a"}', values: 1x60}
      - {series: 'evsum_last_progress_timestamp_seconds{job="evsum", instance="a"}', values: 0+60x60}
      - {series: 'evsum_consumer_lag_messages{job="evsum", instance="a", topic="in", partition="0"}', values: 0x60}
      - {series: 'evsum_message_outcomes_total{job="evsum", instance="a", outcome="dead_letter"}', values: 70x60}
      - {series: 'evsum_dead_letters_total{job="evsum", instance="a", reason="internal_error"}', values: 70x60}
      - {series: 'evsum_end_to_end_seconds_bucket{job="evsum", instance="a", le="5.0"}', values: 0x60}
      - {series: 'evsum_end_to_end_seconds_bucket{job="evsum", instance="a", le="+Inf"}', values: 70x60}
    promql_expr_test:
      - {expr: "count_over_time(ALERTS[1h])", eval_time: 60m}

  - name: one worker fails, then the other, then both vanish from discovery
    interval: 1m
    input_series:
      - {series: 'up{job="evsum", instance="a"}', values: 1 0x19 stale}
      - {series: 'up{job="evsum", instance="b"}', values: 1x9 0x10 stale}
      - {series: 'up{job="other", instance="c"}', values: 0x30}
    alert_rule_test:
      - {alertname: EvsumWorkerDown, eval_time: 5m}
      - alertname: EvsumWorkerDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: evsum, instance: a}
            exp_annotations: {summary: Worker a does not answer scrapes.}
      - {alertname: EvsumDown, eval_time: 11m}
      - alertname: EvsumDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: evsum}
            exp_annotations: &down {summary: No evsum worker is running. Input is waiting in Kafka.}
      - alertname: EvsumDown
        eval_time: 23m
        exp_alerts:
          - {exp_labels: {severity: critical}, exp_annotations: *down}

  - name: one restart is routine and three are not
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="evsum", instance="a"}', values: 0x2 180x2 360x2 540x40}
      - {series: 'process_start_time_seconds{job="evsum", instance="b"}', values: 0x2 180x46}
    alert_rule_test:
      - alertname: EvsumRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: evsum, instance: a}
            exp_annotations: {summary: Worker a restarted 3 times in 30 minutes.}
      - {alertname: EvsumRestarting, eval_time: 45m}

  - name: Kafka is away for two minutes from b, and for good from a
    interval: 1m
    input_series:
      - {series: 'evsum_ready{job="evsum", instance="a"}', values: 1 0x10}
      - {series: 'evsum_ready{job="evsum", instance="b"}', values: 1 0 0 1x8}
      - {series: 'evsum_last_progress_timestamp_seconds{job="evsum", instance="a"}', values: 0x11}
      - {series: 'evsum_last_progress_timestamp_seconds{job="evsum", instance="b"}', values: 0 0 0 180+60x8}
    alert_rule_test:
      - {alertname: EvsumStalled, eval_time: 4m}
      - alertname: EvsumStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: evsum, instance: a}
            exp_annotations: {summary: "Worker a has committed nothing for 5m 0s, and is not idle."}
      - {alertname: EvsumNotReady, eval_time: 5m}
      - alertname: EvsumNotReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: evsum, instance: a}
            exp_annotations: {summary: Worker a cannot reach or use Kafka.}

  - name: lag that grows, but not lag that drains or stays small; a partition counts once
    interval: 1m
    input_series:
      - {series: 'evsum_consumer_lag_messages{job="growing", instance="a", partition="0"}', values: 0+200x30}
      - {series: 'evsum_consumer_lag_messages{job="growing", instance="b", partition="0"}', values: 0+200x30}
      - {series: 'evsum_consumer_lag_messages{job="growing", instance="b", partition="1"}', values: 0+100x30}
      - {series: 'evsum_consumer_lag_messages{job="draining", instance="c", partition="0"}', values: 0 90000-2000x29}
      - {series: 'evsum_consumer_lag_messages{job="small", instance="d", partition="0"}', values: 0+10x30}
    alert_rule_test:
      - {alertname: EvsumLagGrowing, eval_time: 18m}
      - alertname: EvsumLagGrowing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: growing}
            exp_annotations: {summary: "The workers are 6k messages behind, and falling further back."}

  - name: a tenth of messages are dead letters, but not a hundredth, nor one on a quiet topic
    interval: 1m
    input_series:
      - {series: 'evsum_message_outcomes_total{job="tenth", outcome="summarized"}', values: 0+90x20}
      - {series: 'evsum_message_outcomes_total{job="tenth", outcome="dead_letter"}', values: 0+10x20}
      - {series: 'evsum_message_outcomes_total{job="hundredth", outcome="summarized"}', values: 0+990x20}
      - {series: 'evsum_message_outcomes_total{job="hundredth", outcome="dead_letter"}', values: 0+10x20}
      - {series: 'evsum_message_outcomes_total{job="quiet", outcome="summarized"}', values: 0x20}
      - {series: 'evsum_message_outcomes_total{job="quiet", outcome="dead_letter"}', values: 0 1x19}
    alert_rule_test:
      - {alertname: EvsumDeadLetterRate, eval_time: 5m}
      - alertname: EvsumDeadLetterRate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: tenth}
            exp_annotations: {summary: 10% of messages become dead letters.}

  - name: a single message hits a bug
    interval: 1m
    input_series:
      - {series: 'evsum_dead_letters_total{job="evsum", reason="internal_error"}', values: 0x4 1x30}
      - {series: 'evsum_dead_letters_total{job="evsum", reason="invalid_json"}', values: 0+1x35}
    alert_rule_test:
      - {alertname: EvsumInternalErrors, eval_time: 4m}
      - alertname: EvsumInternalErrors
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, job: evsum}
            exp_annotations: {summary: A bug in evsum sent messages to the dead-letter topic.}
      - {alertname: EvsumInternalErrors, eval_time: 25m}

  - name: two messages in a hundred are slow, but not two in a thousand
    interval: 1m
    input_series:
      - {series: 'evsum_end_to_end_seconds_bucket{job="slow", le="5.0"}', values: 0+980x20}
      - {series: 'evsum_end_to_end_seconds_bucket{job="slow", le="15.0"}', values: 0+1000x20}
      - {series: 'evsum_end_to_end_seconds_bucket{job="slow", le="+Inf"}', values: 0+1000x20}
      - {series: 'evsum_end_to_end_seconds_bucket{job="quick", le="5.0"}', values: 0+998x20}
      - {series: 'evsum_end_to_end_seconds_bucket{job="quick", le="15.0"}', values: 0+1000x20}
      - {series: 'evsum_end_to_end_seconds_bucket{job="quick", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {alertname: EvsumLatencyHigh, eval_time: 10m}
      - alertname: EvsumLatencyHigh
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: slow}
            exp_annotations: {summary: One message in a hundred waits over 5 seconds for its summary.}
