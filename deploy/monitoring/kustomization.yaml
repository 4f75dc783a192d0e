# Needs the Prometheus Operator. Grafana's dashboard sidecar finds the ConfigMap by its label.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [service-monitor.yaml, prometheus-rule.yaml]
configMapGenerator:
  - name: evsum-dashboard
    files: [evsum.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
