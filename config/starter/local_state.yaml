# This stack makes the state storage, so it starts on local state. Once it has applied,
# delete this file and run `yiac migrate {{cloud}}/{{env}}/bootstrap`.
production: false # Production refuses local state. This ends with the file.
backend:
  type: local
  key: {{storage}}
