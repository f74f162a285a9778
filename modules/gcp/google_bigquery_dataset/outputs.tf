output "id" {
  description = "ID of the dataset: projects/PROJECT/datasets/NAME."
  value       = google_bigquery_dataset.this.id
}

output "name" {
  description = "Name of the dataset."
  value       = google_bigquery_dataset.this.dataset_id
}
