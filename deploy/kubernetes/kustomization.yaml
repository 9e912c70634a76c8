# kubectl apply -k deploy/kubernetes. docs/agones.md says what must be there first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: default # nginx.conf names it too.
resources:
  - fleet.yaml
  - autoscaler.yaml
  - proxy.yaml
configMapGenerator:
  - name: tandem-proxy
    files:
      - nginx.conf
