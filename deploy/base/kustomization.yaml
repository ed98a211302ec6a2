# One replica on SQLite, for the namespace in which Prow's hook and ghproxy run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- deployment.yaml
- service.yaml
- volume.yaml
labels:
- pairs:
    app: leadline
  includeSelectors: true
# No image is published: build deploy/Dockerfile, push it, and name it here.
images:
- name: leadline
  newName: registry.example.com/leadline
  newTag: dev
