apiVersion: 1
providers:
  - name: evsum
    type: file
    options: {path: /etc/grafana/dashboards}
