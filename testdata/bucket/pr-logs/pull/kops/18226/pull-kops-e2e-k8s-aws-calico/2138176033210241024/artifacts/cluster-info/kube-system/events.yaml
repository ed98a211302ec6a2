apiVersion: v1
items:
- apiVersion: v1
  count: 4
  firstTimestamp: "2026-12-30T07:35:42Z"
  involvedObject:
    kind: Pod
    name: ebs-csi-controller-h8k85dt966-v68rt
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-30T07:37:42Z"
  message: 'Failed to pull image "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9":
    rpc error: code = NotFound desc = failed to pull and unpack image "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9":
    failed to resolve reference "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9":
    public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9: not found'
  metadata:
    name: ebs-csi-controller-h8k85dt966-v68rt.1809c240b3c12ff1
    namespace: kube-system
  reason: Failed
  type: Warning
kind: List
metadata: {}
