output "id" {
  description = "ID of the membership: ORGANISATION:LOGIN."
  value       = github_membership.this.id
}

output "login" {
  description = "The person's login."
  value       = github_membership.this.username
}
