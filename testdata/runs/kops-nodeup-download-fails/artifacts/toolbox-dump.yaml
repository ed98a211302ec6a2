instances:
- name: i-0cdd62ac40a62cc50
  publicAddresses:
  - 192.0.2.24
  roles:
  - control-plane
  sshUser: ubuntu
- name: i-0b7f373806d359c7a
  publicAddresses:
  - 198.51.100.23
  roles:
  - node
  sshUser: ubuntu
