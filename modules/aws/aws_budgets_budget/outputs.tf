output "id" {
  description = "ID of the budget, as `ACCOUNT:NAME`."
  value       = aws_budgets_budget.this.id
}

output "arn" {
  description = "ARN of the budget."
  value       = aws_budgets_budget.this.arn
}
