global:
  scrape_interval: 5s
  evaluation_interval: 5s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: evsum
    # Compose's DNS gives one address for each replica.
    dns_sd_configs:
      - {names: [worker], type: A, port: 9464, refresh_interval: 5s}
  - job_name: evsum-stories
    dns_sd_configs:
      - {names: [stories], type: A, port: 9464, refresh_interval: 5s}
