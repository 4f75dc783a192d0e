apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: evsum
spec:
  maxUnavailable: 1
  # While Kafka is away no worker is ready, which must not block the draining of nodes.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: evsum}
