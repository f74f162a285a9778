data.aws_ami:
  workers:
    owners: [amazon]
    include_deprecated: true
    filter: {name: name, values: [al2023-ami-2023.10.20260216.1-kernel-6.12-x86_64]}
aws_autoscaling_group:
  workers:
    ami: !ref data.aws_ami.workers.id
    instance_types: [m7i.large, m6i.large]
    disk_size: 30
    subnet_names: [app, app-b]
    security_group_names: [web]
    instance_profile_name: app
    min_size: 2
    max_size: 6
