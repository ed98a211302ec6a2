apiVersion: v1
items:
- apiVersion: v1
  count: 4
  firstTimestamp: "2026-12-29T19:48:53Z"
  involvedObject:
    kind: Pod
    name: ebs-csi-controller-jpxssc9jj7-6lhnd
    namespace: kube-system
  kind: Event
  lastTimestamp: "2026-12-29T19:50:53Z"
  message: 'Failed to pull image "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9":
    rpc error: code = NotFound desc = failed to pull and unpack image "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9":
    failed to resolve reference "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9":
    public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9: not found'
  metadata:
    name: ebs-csi-controller-jpxssc9jj7-6lhnd.18ef98de020aec6f
    namespace: kube-system
  reason: Failed
  type: Warning
kind: List
metadata: {}
