# Only for finding the workers' metrics. Nothing sends them requests.
apiVersion: v1
kind: Service
metadata:
  name: evsum
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
    - {name: http, port: 9464, targetPort: http}
