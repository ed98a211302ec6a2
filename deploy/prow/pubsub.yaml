# For /pubsub only. Add these annotations to each job, and run crier with --pubsub-workers above 0.
periodics:
- name: periodic-example
  annotations:
    prow.k8s.io/pubsub.project: my-project
    prow.k8s.io/pubsub.topic: prow-results
