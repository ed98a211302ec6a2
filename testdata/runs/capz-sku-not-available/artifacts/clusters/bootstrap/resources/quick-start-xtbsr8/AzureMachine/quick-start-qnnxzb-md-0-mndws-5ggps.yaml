apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  creationTimestamp: "2026-09-03T07:53:00Z"
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-qnnxzb
  name: quick-start-qnnxzb-md-0-mndws-5ggps
  namespace: quick-start-xtbsr8
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: quick-start-qnnxzb-md-0-mndws-5ggps
    uid: 235703d5-e7c9-45a4-b5b9-0859f481f960
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-09-03T08:01:30Z"
    status: "True"
    type: NetworkInterfacesReady
  - lastTransitionTime: "2026-09-03T08:01:30Z"
    message: |
      virtualmachine failed to create or update. err: failed to create or update resource quick-start-qnnxzb/quick-start-qnnxzb-md-0-mndws-5ggps (service: virtualmachine): PUT https://management.azure.com/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/quick-start-qnnxzb/providers/Microsoft.Compute/virtualMachines/quick-start-qnnxzb-md-0-mndws-5ggps
      --------------------------------------------------------------------------------
      RESPONSE 409: 409 Conflict
      ERROR CODE: SkuNotAvailable
      --------------------------------------------------------------------------------
      {
        "error": {
          "code": "SkuNotAvailable",
          "message": "The requested VM size for resource 'Following SKUs have failed for Capacity Restrictions: Standard_B2s' is currently not available in location 'northeurope'."
        }
      }
      --------------------------------------------------------------------------------
    reason: Failed
    severity: Error
    status: "False"
    type: VMRunning
