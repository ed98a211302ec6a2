instances:
- name: control-plane-us-east4-b-s5xw
  publicAddresses:
  - 192.0.2.134
  roles:
  - control-plane
  sshUser: ubuntu
- name: nodes-us-east4-b-btf5
  publicAddresses:
  - 198.51.100.58
  roles:
  - node
  sshUser: ubuntu
