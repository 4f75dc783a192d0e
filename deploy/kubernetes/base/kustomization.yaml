# The summarizers alone. This needs no operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../workload]
labels:
  - pairs: {app.kubernetes.io/name: evsum}
    includeSelectors: true
configMapGenerator:
  # Its name carries a hash of these, so changing a setting rolls the workers.
  - name: evsum
    literals:
      - EVSUM_GROUP_ID=evsum
