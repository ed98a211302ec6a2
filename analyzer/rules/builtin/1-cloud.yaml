# Errors from a cloud's API. The first rule that matches wins, so these files go
# from specific causes to general symptoms.

- id: aws-vcpu-limit
  title: The AWS account is out of vCPU quota
  advice: >-
    Look for instances that earlier runs leaked in this account and region.
    If there are none, use fewer or smaller machines, or raise the quota.
  literal: VcpuLimitExceeded
  examples:
    match: ['failed to run instance: VcpuLimitExceeded: You have requested more vCPU capacity than your current limit']
    miss: ['RequestLimitExceeded: Request limit exceeded.']

- id: cloud-throttled
  title: The cloud is throttling requests
  advice: Jobs that share an account share its request rate. If this recurs, stagger them or spread them over more accounts.
  literal: [RequestLimitExceeded, Throttling, rateLimitExceeded, RATE_LIMIT_EXCEEDED, TooManyRequests, RequestsThrottled]
  match: {category: ^cloud-}
  examples:
    match: [{category: cloud-capacity, message: 'api error RequestLimitExceeded: Request limit exceeded.'}]
    miss: [{category: api-server, message: 'Throttling request took 1.2s'}]

- id: cloud-stock-out
  title: The zone has no machines of this type to spare
  advice: This is the cloud's own capacity, so a higher quota will not help. Run again later, or choose another zone or machine type.
  literal: [InsufficientInstanceCapacity, ZONE_RESOURCE_POOL_EXHAUSTED, does not have enough resources available, AllocationFailed, SkuNotAvailable, No valid host was found]
  match: {category: ^cloud-}
  examples:
    match:
    - {category: cloud-capacity, message: 'api error InsufficientInstanceCapacity: We currently do not have sufficient capacity'}
    - {category: cloud-capacity, message: 'ERROR CODE: ZonalAllocationFailed'}
    miss: [{category: networking, reason: IPAllocationFailed}]

- id: cloud-quota
  title: A quota of the cloud account is used up
  advice: >-
    Look for resources of this kind that earlier runs leaked, and check that the account's janitor runs.
    If there are none, the job needs a higher quota.
  literal: [LimitExceeded, QUOTA_EXCEEDED, quotaExceeded, QuotaExceeded, Quota exceeded, "Quota '", exceeding approved, OverQuota]
  match: {category: ^cloud-capacity$}
  examples:
    match:
    - {category: cloud-capacity, message: 'api error AddressLimitExceeded: The maximum number of addresses has been reached.'}
    - {category: cloud-capacity, message: "googleapi: Error 403: Quota 'CPUS' exceeded.  Limit: 24.0 in region us-east1."}
    miss: [{category: test-failure, message: expected the reason QuotaExceeded}]

- id: cloud-credentials-rejected
  title: The cloud rejected the job's credentials
  advice: Check whether the key was rotated or has expired, or was created so recently that it had not yet propagated.
  literal: [InvalidClientTokenId, AuthFailure, ExpiredToken, SignatureDoesNotMatch, UnrecognizedClientException, invalid_grant, invalid_client, AADSTS, security token included in the request]
  match: {category: ^permissions$}
  examples:
    match: [{category: permissions, message: 'InvalidClientTokenId: The security token included in the request is invalid.'}]
    miss: [{category: permissions, message: 'AccessDenied: not authorized to perform iam:CreateRole'}]

- id: cloud-credentials-missing
  title: The job has no cloud credentials
  advice: Check that the job has the preset or service account that provides them.
  literal: [NoCredentialProviders, could not find default credentials, Unable to locate credentials, no EC2 IMDS role found]
  examples:
    match: ['NoCredentialProviders: no valid providers in chain']
    miss: ['loaded default credentials']

- id: cloud-permission-denied
  title: The cloud identity lacks a permission
  advice: The error names the action. Grant it to the identity that made the call, which may be a node's or a controller's rather than the job's.
  literal: [AccessDenied, UnauthorizedOperation, AuthorizationFailed, PERMISSION_DENIED, 'googleapi: Error 403']
  match: {category: ^permissions$}
  examples:
    match: [{category: permissions, message: "googleapi: Error 403: Required 'compute.networks.create' permission, forbidden"}]
    miss: [{category: download, message: '<Code>AccessDenied</Code>'}]

- id: cloud-image-missing
  title: The machine image does not exist
  advice: It was withdrawn, or has not been published for this region or Kubernetes version. Point the job at one that exists.
  literal: [InvalidAMIID, found no AMIs, could not find Image for, PlatformImageNotFound, GalleryImageNotFound, no VM image found]
  examples:
    match: ['api error InvalidAMIID.NotFound: The image id does not exist']
    miss: ['failed to pull image "example.test/app:v1": not found']

- id: aws-instance-profile
  title: EC2 did not recognise the instance profile
  advice: A new profile takes some seconds to reach EC2. When this outlasts the retries, check that the profile exists under that name.
  literal: Invalid IAM Instance Profile
  examples:
    match: ['ValidationError: You must use a valid launch template. Invalid IAM Instance Profile name']
    miss: ['created IAM Instance Profile nodes.example.test']

- id: cloud-delete-blocked
  title: Something still uses a resource that was to be deleted
  advice: >-
    The blocker is often something that the cluster created for itself, such as a load balancer, a network interface or a disk.
    List what is still attached; it stays in the account until it is removed.
  literal: [DependencyViolation, still has dependencies, resourceInUseByAnotherResource, InUseSubnetCannotBeDeleted, wait time exceeded during resources deletion, making progress deleting resources]
  examples:
    match: ['Error: wait time exceeded during resources deletion']
    miss: ['Deleted cluster: "example.test"']
