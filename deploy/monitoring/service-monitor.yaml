apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: evsum
spec:
  # The alerts and the dashboard expect job="evsum", whatever an overlay calls the Service.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: evsum}
  endpoints:
    - {port: http, path: /metrics, interval: 15s}
