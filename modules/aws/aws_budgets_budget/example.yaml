aws_budgets_budget:
  - name: monthly
    amount: 2000
    emails: [finance@example.com]
    topic_name: alarms
