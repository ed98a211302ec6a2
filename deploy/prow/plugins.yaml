# Merge into Prow's plugins.yaml. The GitHub webhook that feeds hook must include "Statuses".
external_plugins:
  my-org/my-repo: # or a whole organisation, but not both
  - name: leadline
    endpoint: http://leadline/hook
    events:
    - status
    - issue_comment
