apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: evsum
spec:
  secretTargetRef:
    - {parameter: username, name: evsum-kafka, key: username}
    - {parameter: password, name: evsum-kafka, key: password}
    - {parameter: ca, name: evsum-kafka, key: ca.crt}
