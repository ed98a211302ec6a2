instances:
- name: i-0d94ec398721340a8
  publicAddresses:
  - 198.51.100.182
  roles:
  - control-plane
  sshUser: ubuntu
- name: i-015e7ca69ee2470e5
  publicAddresses:
  - 198.51.100.185
  roles:
  - node
  sshUser: ubuntu
- name: i-061f7a0ceb49da76b
  publicAddresses:
  - 192.0.2.114
  roles:
  - node
  sshUser: ubuntu
- name: i-0a29ad59ebfb6a827
  publicAddresses:
  - 198.51.100.110
  roles:
  - node
  sshUser: ubuntu
