aws_efs_file_system:
  - name: shared
    subnet_names: [app, app-b]
    security_group_names: [files]
    access_points:
      uploads: {}
aws_security_group:
  - name: files
    vpc_name: main
    ingress:
      nfs: {port: 2049, security_group_name: web}
