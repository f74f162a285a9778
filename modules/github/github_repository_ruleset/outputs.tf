output "id" {
  description = "Number of the ruleset."
  value       = github_repository_ruleset.this.id
}

output "name" {
  description = "Name of the ruleset."
  value       = github_repository_ruleset.this.name
}
