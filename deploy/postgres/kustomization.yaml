# Two replicas on a PostgreSQL that you provide. The secret leadline-postgres holds
# PGHOST, PGDATABASE, PGUSER and PGPASSWORD, so no password shows among the arguments.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
- disruption.yaml
patches:
- path: deployment.yaml
- patch: |
    $patch: delete
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: leadline
