# The job's own surroundings: Prow, Boskos, kind, downloads and the build.

- id: merge-conflict
  title: The pull request has a merge conflict
  advice: Rebase it on its base branch. Running the job again will not help.
  literal: [merge conflict, Automatic merge failed, CONFLICT (]
  match: {category: ^build$}
  examples:
    match: [{category: build, message: 'CONFLICT (content): Merge conflict in go.mod'}]
    miss: [{category: test-failure, message: expected a merge conflict}]

- id: prow-pod-not-scheduled
  title: The build cluster had no room for the job
  advice: Run the job again. If it recurs, compare the job's resource requests and tolerations with the build cluster's nodes.
  literal: [pod not scheduled, Pod scheduling timeout]
  match: {category: ^ci-infrastructure$}
  examples:
    match: [{category: ci-infrastructure, reason: pod not scheduled}]
    miss: [{category: scheduling, reason: pod not scheduled}]

- id: prow-pod-out-of-memory
  title: The job ran out of memory
  advice: Raise the job's memory request and limit, or lower the parallelism of its build and tests.
  literal: [out of memory, OOMKilled, OOM killed]
  match: {category: ^ci-infrastructure$}
  examples:
    match: [{category: ci-infrastructure, message: OOMKilled}]
    miss: [{category: workload, message: OOMKilled}]

- id: prow-pod-lost
  title: The build cluster took the job's pod away
  advice: Run the job again. If it recurs, check whether the job uses more memory or disk than it requests.
  literal: [pod evicted, pod preempted, pod deleted, pod kept stopping]
  match: {category: ^ci-infrastructure$}
  examples:
    match: [{category: ci-infrastructure, reason: pod evicted}]
    miss: [{category: workload, reason: pod evicted}]

- id: prow-pod-volume
  title: A volume of the job could not be mounted
  advice: Check that the Secrets and other volumes that the job and its presets name exist in the build cluster that it runs on.
  literal: volume not mounted
  match: {category: ^ci-infrastructure$}
  examples:
    match: [{category: ci-infrastructure, reason: volume not mounted}]
    miss: [{category: ci-infrastructure, reason: pod pending}]

- id: prow-timeout
  title: The job ran past its timeout
  advice: Compare its steps' durations with a passing run's. Raise decoration_config.timeout only if none of them hung.
  literal: Process did not finish before
  examples:
    match: ['Process did not finish before 2h0m0s timeout']
    miss: ['Process gracefully exited before 15m0s grace period']

- id: boskos-pool-empty
  title: Boskos had no free project or account
  advice: All of this type were leased or waiting to be cleaned. Run the job again; if it recurs, check the pool's size and its janitor.
  literal: resources not found
  match: {message: '(?i)boskos|acquire|lease'}
  examples:
    match: ['failed to get a "gce-project" from boskos: resources not found']
    miss: ['failed to get a "gce-project" from boskos: resource type not found', 'custom resources not found']

- id: inotify-exhausted
  title: The build node ran out of file watches or descriptors
  advice: Nodes that run in containers share the host's limits. Check fs.inotify.max_user_instances and max_user_watches on the build node.
  literal: [too many open files, Too many open files]
  match: {message: '(?i)inotify|fsnotify|watch|manager object'}
  examples:
    match: ['failed to create fsnotify watcher: too many open files']
    miss: ['accept tcp [::]:8080: too many open files']

- id: disk-full
  title: A disk is full
  advice: Check which machine printed this. Images and build caches are what usually fills a disk.
  literal: o space left on device
  match: {message: '(?i)(write|writing|mkdir|open|copy|extract|create)'}
  examples:
    match: ['write /var/lib/containerd/ingest/data: no space left on device']
    miss: ['inotify_add_watch /sys/fs/cgroup: no space left on device']

- id: docker-not-running
  title: Docker is not running in the job's pod
  advice: Check that the job is privileged and has docker-in-docker turned on, then read the daemon's own log.
  literal: Cannot connect to the Docker daemon
  examples:
    match: ['Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?']
    miss: ['Error response from daemon: manifest unknown']

- id: github-rate-limit
  title: GitHub's API rate limit was reached
  advice: Without a token, all jobs behind one address share a small allowance. Set GITHUB_TOKEN, or use a local copy of the manifests.
  literal: [rate limit for github api has been reached, API rate limit exceeded for]
  examples:
    match: ['rate limit for github api has been reached. Please wait one hour']
    miss: ['client rate limiter Wait returned an error: context deadline exceeded']

- id: go-module-download
  title: A Go module could not be fetched
  advice: A timeout or a 5xx from the proxy usually passes. A 404 or an unknown revision means that go.mod names a version that does not exist.
  literal: [proxy.golang.org, sum.golang.org, unknown revision]
  match: {category: ^download$}
  examples:
    match: [{category: download, message: 'reading https://proxy.golang.org/example.com/mod/@v/v1.0.0.zip: 502 Bad Gateway'}]
    miss: [{category: build, message: "fatal: ambiguous argument 'v9': unknown revision or path"}]

- id: asset-hash-mismatch
  title: A download does not have the expected hash
  advice: The file was replaced after its hash was recorded, or a mirror served something else. Fetch both and compare them.
  literal: hash did not match expected
  examples:
    match: ['downloaded from "https://example.test/kubelet" but hash did not match expected "sha256:00"']
    miss: ['hash matched for "https://example.test/kubelet"']

- id: go-data-race
  title: The race detector found a data race
  advice: A race shows only in some runs, so a pass on retry does not clear it. The first two stacks name the conflicting accesses.
  literal: [DATA RACE, race detected during execution of test]
  examples:
    match: ['WARNING: DATA RACE']
    miss: ['go test -race ./...']

- id: go-test-timeout
  title: A Go test ran past its timeout
  advice: The "running tests" list after the panic names the tests that hung, and their goroutines show where.
  literal: test timed out after
  examples:
    match: ['panic: test timed out after 10m0s']
    miss: ['Timed out after 10.001s.']

- id: ginkgo-suite-timeout
  title: The Ginkgo suite ran out of time
  advice: The spec that was running may be innocent. Look for the specs that took longer than in a passing run.
  literal: [A suite timeout occurred, Suite Timeout Elapsed]
  examples:
    match: ['[TIMEDOUT] A suite timeout occurred']
    miss: ['[TIMEDOUT] A spec timeout occurred']
