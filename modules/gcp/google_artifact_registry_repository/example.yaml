google_artifact_registry_repository:
  - name: images
    location: europe-west1
    delete_untagged_after_days: 30
    iam_members:
      deploy-pushes: {role: roles/artifactregistry.writer, service_account_name: deploy}
      nodes-pull: {role: roles/artifactregistry.reader, cluster_name: main}
