instances:
- name: i-06a4aadaa0e7fc40d
  publicAddresses:
  - 198.51.100.108
  roles:
  - control-plane
  sshUser: ubuntu
- name: i-05d21a0b8f2e40b40
  publicAddresses:
  - 192.0.2.162
  roles:
  - node
  sshUser: ubuntu
