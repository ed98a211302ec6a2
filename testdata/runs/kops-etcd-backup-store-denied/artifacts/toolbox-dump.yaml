instances:
- name: i-00057afcda7e39dcc
  publicAddresses:
  - 192.0.2.234
  roles:
  - control-plane
  sshUser: ubuntu
- name: i-03a867b2e8df3a771
  publicAddresses:
  - 198.51.100.22
  roles:
  - node
  sshUser: ubuntu
