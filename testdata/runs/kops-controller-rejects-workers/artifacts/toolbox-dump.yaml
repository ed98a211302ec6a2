instances:
- name: i-0c7bb9355edc43c8e
  publicAddresses:
  - 192.0.2.56
  roles:
  - control-plane
  sshUser: ubuntu
- name: i-0dbb2170c686939c0
  publicAddresses:
  - 192.0.2.25
  roles:
  - node
  sshUser: ubuntu
- name: i-0989c5b41c3685ef6
  publicAddresses:
  - 192.0.2.92
  roles:
  - node
  sshUser: ubuntu
