instances:
- name: i-0cbe3ceecd0d56dc5
  publicAddresses:
  - 198.51.100.39
  roles:
  - control-plane
  sshUser: ubuntu
- name: i-06c61a57a90c2e184
  publicAddresses:
  - 192.0.2.117
  roles:
  - node
  sshUser: ubuntu
