description: A shielded virtual machine with OS Login, no public address, a startup script and data disks.
category: compute
stateful: true
references:
  subnetwork_name: {module: google_compute_subnetwork, output: id, input: subnetwork}
  service_account_name: {module: google_service_account, output: email, input: service_account}
imports:
  google_compute_disk.this: projects/${main.project}/zones/${main.zone}/disks/${self.name}
