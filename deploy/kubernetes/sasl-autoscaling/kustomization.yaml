# Lets KEDA sign in with the Secret of the sasl component. List it after autoscaling.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [trigger-authentication.yaml]
patches:
  - target: {kind: ScaledObject, name: evsum}
    patch: |
      - {op: add, path: /spec/triggers/0/authenticationRef, value: {name: evsum}}
      - {op: add, path: /spec/triggers/0/metadata/sasl, value: scram_sha512}
      - {op: add, path: /spec/triggers/0/metadata/tls, value: enable}
